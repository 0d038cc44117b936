// On the user's own hosts, a replacement needs one that is free and passes its checks.
import type { HostAnswer } from '../../../../../shared/common/answers.ts';
import { refuseProblems } from '../../../../../shared/common/errors.ts';
import { type MachineList, type MachineSummary, sparesFor } from '../../../../../shared/common/machines.ts';
import type { RequestFor } from '../../../../../shared/common/requests.ts';
import { problemsOf } from '../../../answers/problems.ts';
import { platformNamed } from '../../../platforms/index.ts';
import type { PlanOptions } from '../../../runs/plan.ts';
import { checkWithKeys, isBlocking, PreflightError, type PreflightOptions } from '../../preflight.ts';
import { clusterId, type ClusterRecord } from '../../store.ts';
import { refusal } from '../change.ts';
import { hostNamed, hostsAfter } from './rules.ts';

export interface ChosenHosts {
  /** The cluster's hosts afterwards. */
  all: HostAnswer[];
  /** The address of the one that takes over. */
  successor: string;
}

/** The host that was named; or else the first spare; or else the machine's own, which may have been repaired. */
export async function chooseHosts(
  record: ClusterRecord,
  list: MachineList,
  machine: MachineSummary,
  { host: named, nodeAddress }: RequestFor<'replace'>,
  options: PlanOptions & PreflightOptions,
): Promise<ChosenHosts | undefined> {
  const { answers } = record;
  const fleet = await platformNamed(answers.platform).machines?.fleet?.();
  if (!fleet) {
    if (named === undefined && nodeAddress === undefined) return undefined;
    throw refusal('host', 'Its cloud makes the new machine, so there is no host to name.', 'Leave out the host.');
  }
  if (!list.spares) {
    const way = `Let \`slipway cluster reconcile ${answers.name}\` start once, which writes it again.`;
    throw refusal('machine', 'The list of the hosts that are in use is missing or damaged.', way);
  }
  const [spare] = sparesFor(machine, list.spares);
  const address =
    named === undefined ? (spare?.address ?? machine.host) : (hostNamed(answers, named)?.address ?? named);
  if (address === undefined) throw refusal('host', 'There is no spare host for it.', 'Name a new one with --host.');
  const all = hostsAfter(answers, list, machine, { address, ...(nodeAddress !== undefined && { nodeAddress }) });
  const after = { ...answers, hosts: all };
  const problems = (await problemsOf(after)).filter(({ field }) => field.startsWith('hosts'));
  refuseProblems(
    problems.map(({ field, message }) => ({ field: field.endsWith('.nodeAddress') ? 'nodeAddress' : 'host', message })),
  );

  const signal = options.signal ?? new AbortController().signal;
  const scope = { only: [address], owner: clusterId(record), signal };
  const checks = await checkWithKeys(after, () => fleet.check(after, scope), options, signal);
  if (checks.some(isBlocking)) {
    const other = `Or name another host: \`slipway cluster replace ${answers.name} ${machine.node ?? machine.name} --host ADDRESS\`.`;
    const last = checks.findLast(isBlocking);
    const hinted = checks.map((one) =>
      one === last && !named ? { ...one, fix: `${one.fix ?? ''} ${other}`.trim() } : one,
    );
    throw new PreflightError(hinted);
  }
  options.onChecked?.(checks);
  return { all, successor: address };
}
