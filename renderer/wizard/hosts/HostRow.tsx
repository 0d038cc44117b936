import { ChevronDown, ChevronUp, Trash2 } from 'lucide-react';
import { useEffect, useRef, useState, type ClipboardEvent, type ReactNode } from 'react';
import type { Answers, HostAnswer } from '../../../shared/common/answers.ts';
import type { CheckResult } from '../../../shared/common/checks.ts';
import { wantedHosts } from '../../../shared/common/hosts.ts';
import { Select } from '../../fields/Select.tsx';
import { TextField } from '../../fields/TextField.tsx';
import { Fields } from '../../forms/Section.tsx';
import { call } from '../../state/bridge.ts';
import { useQuery } from '../../state/use-query.ts';
import { Button } from '../../ui/Button.tsx';
import { formatCount } from '../../ui/format.ts';
import { FailureNotice } from '../../ui/Notice.tsx';
import { StatusIcon } from '../../ui/Status.tsx';
import type { Appearance } from '../../ui/tone.ts';
import { CheckList } from '../checks/CheckList.tsx';
import { HostKeyDialog } from '../checks/HostKeyDialog.tsx';
import { changeAnswers } from '../draft.ts';
import type { Form } from '../use-form.ts';
import { rowsOf, withHosts, withPasted } from './host-list.ts';
import styles from './Hosts.module.css';

interface Props {
  form: Form;
  host: HostAnswer;
  index: number;
  /** Each new round checks the host again. */
  round: number;
  takesFocus: boolean;
  onLeave: () => void;
  onApproved: () => void;
}

const CONTROL_PLANE = 'control-plane';

export function HostRow({ form, host, index, round, takesFocus, onLeave, onApproved }: Props): ReactNode {
  const { answers, problemOf } = form;
  const rows = rowsOf(answers);
  const row = useRef<HTMLDivElement>(null);
  const [isTyping, setIsTyping] = useState(false);
  const [isUnfolded, setIsUnfolded] = useState(false);
  const [approving, setApproving] = useState<CheckResult['hostKey']>();
  useEffect(() => {
    if (takesFocus) row.current?.querySelector('input')?.focus();
  }, [takesFocus]);

  // A half-typed address may be another machine's, so nothing is dialled until the field is left.
  const isSettled =
    !isTyping && host.address !== '' && !form.problems.some(({ field }) => field.startsWith(`hosts.${index}.`));
  const { value, failure } = useQuery('hosts.check', { answers: alone(answers, isSettled ? host : undefined) }, round);
  const checks = isSettled ? value?.filter((check) => check.host !== undefined) : undefined;
  const problem = (key: keyof HostAnswer): string | undefined => problemOf(`hosts.${index}.${key}`, host[key] ?? '');
  const showsAll = isUnfolded || Boolean(problem('name') ?? problem('nodeAddress'));
  const shown = checks?.filter(({ status }) => showsAll || status === 'block') ?? [];
  const title = host.address || `host ${index + 1}`;

  const change = (to: Partial<HostAnswer>): void =>
    changeAnswers(withHosts(answers, rows.with(index, { ...host, ...to })));
  function type(to: Partial<HostAnswer>): void {
    setIsTyping(true);
    change(to);
  }
  function paste(event: ClipboardEvent): void {
    const addresses = event.clipboardData
      .getData('text')
      .split(/[\s,;]+/)
      .filter(Boolean);
    if (addresses.length < 2 || host.address !== '') return;
    event.preventDefault();
    changeAnswers(withPasted(answers, index, addresses));
  }
  function leave(): void {
    setIsTyping(false);
    onLeave();
  }

  const pools = answers.pools?.map(({ name }) => ({ id: `worker/${name}`, label: `Worker in ${name}` }));
  const isSpare = answers.hosts && !wantedHosts(answers).some(({ address }) => address === host.address);
  return (
    <div ref={row} className={styles.host} role="rowgroup" onBlur={leave}>
      <div className={styles.row} role="row">
        <div role="cell" onPaste={paste}>
          <TextField
            label={`Address of host ${index + 1}`}
            hideLabel
            placeholder="admin@10.0.0.5"
            value={host.address}
            problem={problem('address')}
            onChange={(address) => type({ address })}
          />
        </div>
        <div role="cell">
          <Select
            aria-label={`Role of ${title}`}
            options={[
              { id: CONTROL_PLANE, label: 'Control plane' },
              ...(pools ?? [{ id: 'worker/', label: 'Worker' }]),
            ]}
            help={isSpare ? 'A spare' : undefined}
            value={host.role === CONTROL_PLANE ? CONTROL_PLANE : `worker/${host.pool ?? ''}`}
            problem={problem('pool') ?? problem('role')}
            onChange={(id) =>
              change({ role: id === CONTROL_PLANE ? id : 'worker', pool: String(id).split('/')[1] || undefined })
            }
          />
        </div>
        <div role="cell" className={styles.verdict} aria-live="polite">
          <Verdict
            {...(isSettled ? verdictOf(checks, failure !== undefined) : { tone: 'idle', label: 'Not checked' })}
          />
        </div>
        <div role="cell" className={styles.tools}>
          <Button
            variant="quiet"
            icon={showsAll ? ChevronUp : ChevronDown}
            aria-label={`Details of ${title}`}
            aria-expanded={showsAll}
            onPress={() => setIsUnfolded(!showsAll)}
          />
          <Button
            variant="quiet"
            icon={Trash2}
            aria-label={`Remove ${title}`}
            isDisabled={rows.length === 1}
            onPress={() => changeAnswers(withHosts(answers, rows.toSpliced(index, 1)))}
          />
        </div>
      </div>
      {(showsAll || shown.length > 0 || failure) && (
        <div role="row">
          <div role="cell" className={styles.details}>
            {showsAll && (
              <Fields>
                <TextField
                  label="Node name"
                  placeholder="Its own host name"
                  value={host.name ?? ''}
                  problem={problem('name')}
                  onChange={(name) => type({ name: name || undefined })}
                />
                <TextField
                  label="Address for the other hosts"
                  placeholder="That of its default route"
                  value={host.nodeAddress ?? ''}
                  problem={problem('nodeAddress')}
                  onChange={(nodeAddress) => type({ nodeAddress: nodeAddress || undefined })}
                />
              </Fields>
            )}
            {failure && <FailureNotice title="The checks could not run" failure={failure} />}
            {shown.length > 0 && <CheckList label={`Checks of ${title}`} checks={shown} onHostKey={setApproving} />}
          </div>
        </div>
      )}
      {approving && (
        <HostKeyDialog
          hostKey={approving}
          approve={(key) => call('hosts.approveKey', { answers: alone(answers, host), ...key })}
          onApproved={onApproved}
          onClose={() => setApproving(undefined)}
        />
      )}
    </div>
  );
}

/** Only what this host's own checks depend on, so that a change in another row does not repeat them. */
function alone({ version, platform, kubernetesVersion, variables }: Answers, host: HostAnswer | undefined): Answers {
  const controlPlanes = Number(host?.role === CONTROL_PLANE);
  const hosts = host ? [{ ...host, pool: undefined }] : [];
  return {
    version,
    name: '',
    platform,
    kubernetesVersion,
    controlPlanes,
    workers: 1 - controlPlanes,
    hosts,
    variables,
  };
}

function verdictOf(checks: CheckResult[] | undefined, hasFailed: boolean): Appearance {
  if (hasFailed) return { tone: 'bad', label: 'Not checked' };
  if (!checks) return { tone: 'busy', label: 'Checking…' };
  if (checks.some(({ hostKey }) => hostKey)) return { tone: 'bad', label: 'Key not known' };
  const count = (status: CheckResult['status']): number => checks.filter((check) => check.status === status).length;
  if (count('block') > 0) return { tone: 'bad', label: formatCount(count('block'), 'problem') };
  if (count('warn') > 0) return { tone: 'warn', label: formatCount(count('warn'), 'warning') };
  return { tone: 'good', label: 'Ready' };
}

function Verdict({ tone, label }: Appearance): ReactNode {
  return (
    <>
      <StatusIcon tone={tone} />
      {label}
    </>
  );
}
