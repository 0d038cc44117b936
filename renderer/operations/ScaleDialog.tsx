import { useState, type ReactNode } from 'react';
import { CONTROL_PLANES, WORKERS } from '../../shared/common/counts.ts';
import type { MachineSummary, SpareHost } from '../../shared/common/machines.ts';
import { ConfirmName } from '../fields/ConfirmName.tsx';
import { CountField } from '../fields/CountField.tsx';
import { Select } from '../fields/Select.tsx';
import { TextField } from '../fields/TextField.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import { Fields } from '../forms/Section.tsx';
import { useProblems } from '../forms/use-problems.ts';
import { useTopic } from '../state/use-topic.ts';
import { formatCount } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import type { DialogProps } from './dialogs.ts';
import { planCount } from './plan-count.ts';
import { UnknownKey } from './UnknownKey.tsx';
import { useRequest } from './use-request.ts';
import { VolumeConsent } from './VolumeConsent.tsx';

type Member = MachineSummary | SpareHost;

/** A shrinking group gives up the machines without volumes first, except that each zone of a pool has its own share. */
function atRisk(group: readonly MachineSummary[], wanted: number | undefined): MachineSummary[] {
  const holders = group.filter(({ volumes }) => volumes.length > 0);
  const isSpread = group.some(({ role, zone }) => role === 'worker' && zone !== group[0]?.zone);
  return wanted !== undefined && (isSpread ? group : holders).length > wanted ? holders : [];
}

export function ScaleDialog({ cluster: { name, nodes = 0, unfinished }, machines }: DialogProps): ReactNode {
  const { pools, hosts, hasOwnTemplate } = machines;
  const [typedWorkers, setTypedWorkers] = useState<string>();
  const [typedControlPlanes, setTypedControlPlanes] = useState<string>();
  const [typedPool, setTypedPool] = useState(pools?.[0]?.name ?? '');
  const [typedHosts, setTypedHosts] = useState('');
  const [typedName, setTypedName] = useState('');
  const [destroys, setDestroys] = useState(false);
  const { start, isPending, dialog } = useRequest();
  const list = useTopic('machines', { name });
  const pool = typedPool.trim() || undefined;

  const isControlPlane = ({ role }: Member): boolean => role === 'control-plane';
  const isInPool = (one: Member): boolean => !isControlPlane(one) && (!pool || one.pool === pool);
  const spares = (isMember: (one: Member) => boolean): number | undefined =>
    hosts && (list?.spares ?? []).filter((spare) => isMember(spare) && !spare.needsCleaning).length;

  // Of a template's pools Slipway records only the sum, and any count only once a scale has finished.
  const size = pools?.find((one) => one.name === pool)?.size;
  const isKnown = !pool || size !== undefined;
  const workers = planCount(
    typedWorkers ?? (isKnown ? undefined : ''),
    WORKERS,
    { count: size ?? nodes, isSure: !unfinished && isKnown },
    spares(isInPool),
  );
  const controlPlanes = planCount(
    typedControlPlanes,
    CONTROL_PLANES,
    { count: machines.controlPlanes, isSure: !unfinished },
    spares(isControlPlane),
  );
  const both = [workers, controlPlanes];
  const deletesAll = workers.wanted === 0;
  const holders = [
    ...atRisk(list?.machines.filter(isControlPlane) ?? [], controlPlanes.wanted),
    ...atRisk(list?.machines.filter(isInPool) ?? [], workers.wanted),
  ];

  const lacking = (workers.lacking ?? 0) + (controlPlanes.lacking ?? 0);
  const asksForHosts = lacking > 0 || Boolean(hosts && unfinished);
  const added = asksForHosts ? typedHosts.split(/[\s,]+/).filter(Boolean) : [];
  const isAmbiguous = added.length > 0 && both.every(({ wanted }) => wanted !== undefined);
  const tooFew = added.length < lacking ? `Give ${formatCount(lacking, 'more host')}.` : undefined;
  const hostsProblem = isAmbiguous ? 'With new hosts, scale the workers or the control planes, not both.' : tooFew;
  const { isTried, passes } = useProblems(hostsProblem !== undefined);

  const submit = (): Promise<void> =>
    start({
      operation: 'scale-cluster',
      name,
      workers: workers.wanted,
      controlPlanes: controlPlanes.wanted,
      pool: workers.wanted === undefined ? undefined : pool,
      hosts: added.length > 0 ? added : undefined,
      storage: holders.length > 0 && destroys ? 'destroy' : undefined,
    });
  const isUnconfirmed = (deletesAll && typedName !== name) || (holders.length > 0 && !destroys);

  return (
    <>
      <FormDialog
        {...dialog}
        title={`Scale ${name}`}
        isWide
        submit={{
          children: 'Scale',
          variant: both.some(({ mayDelete }) => mayDelete) ? 'danger' : 'primary',
          isPending,
          isDisabled: both.every(({ wanted }) => wanted === undefined) || isUnconfirmed,
        }}
        onSubmit={() => passes() && submit()}
      >
        <Fields>
          <CountField
            label={pools && pools.length > 1 ? `Workers in ${pool}` : 'Workers'}
            autoFocus
            help={workers.effect}
            range={WORKERS}
            value={workers.text}
            onChange={setTypedWorkers}
          />
          <CountField
            label="Control planes"
            help={controlPlanes.effect}
            range={CONTROL_PLANES}
            value={controlPlanes.text}
            onChange={setTypedControlPlanes}
          />
          {pools && pools.length > 1 && (
            <Select
              label="Worker pool"
              options={pools.map((one) => ({
                id: one.name,
                label: `${one.name} (${formatCount(one.size, 'worker')})`,
              }))}
              value={pool}
              onChange={(id) => {
                setTypedPool(String(id));
                setTypedWorkers(undefined);
              }}
            />
          )}
          {hasOwnTemplate && (
            <TextField
              label="Worker pool"
              help="Needed only if the template has several."
              value={typedPool}
              onChange={setTypedPool}
            />
          )}
        </Fields>
        {asksForHosts && (
          <TextField
            label="New hosts"
            help="Their addresses, as you would give them to ssh, with spaces between. They are checked first."
            placeholder="admin@host4.example.com"
            problem={isTried ? hostsProblem : undefined}
            value={typedHosts}
            onChange={setTypedHosts}
          />
        )}
        {holders.length > 0 && (
          <VolumeConsent
            machines={holders}
            label="Destroy the volumes on the machines that go"
            isSelected={destroys}
            onChange={setDestroys}
          />
        )}
        {deletesAll && (
          <>
            <Notice tone="warn" title={`This deletes every worker of ${pool ?? name}`}>
              <p>
                Their pods stop
                {hosts ? ', and their hosts become spares' : ', and what is on the machines’ own disks is lost'}.
              </p>
            </Notice>
            <ConfirmName name={name} autoFocus={false} value={typedName} onChange={setTypedName} />
          </>
        )}
      </FormDialog>
      {dialog.refusal?.code === 'check-failed' && added.length > 0 && (
        <UnknownKey name={name} addresses={added} onApproved={submit} />
      )}
    </>
  );
}
