// Whether an application has caught up with a change, is still at it, or has failed.
import { SlipwayError } from '../../../shared/errors.ts';
import { isPodReady, podProblem } from '../../../shared/models/pods.ts';
import type { UnitStatusRecord } from '../../../shared/models/records.ts';
import type { Observed } from './observe.ts';

/** Completes "Waiting for …". `undefined` when there is nothing left to wait for. */
export type Wait = string | undefined;

const MAX_CAUSE_LENGTH = 600;

/** Throws when the operator's pod will not come up by itself. */
export function operatorWait(name: string, { operatorPod: pod, status }: Observed): Wait {
  const problem = pod && !pod.metadata.deletionTimestamp && podProblem(pod);
  if (problem) {
    throw new SlipwayError('operator-failed', `The operator of "${name}" cannot start: ${problem.message}`, {
      remedy: problem.crashed
        ? "The log of the operator's pod says more."
        : "Check that the cluster can get that image. `slipway model add` supplies a model's images again.",
    });
  }
  const unplaced = pod?.status?.conditions?.find((one) => one.type === 'PodScheduled' && one.status === 'False');
  if (unplaced?.message?.includes('unbound immediate')) return "the operator's volume";
  if (unplaced) return `a node for the operator's pod: ${unplaced.message}`;
  if (!pod || !isPodReady(pod)) return "the operator's pod to start";
  return status ? undefined : 'the operator to report';
}

/** An error that the operator reports itself, such as a charm that it cannot download, at `revision` or later. */
export function throwOperatorError(name: string, { status }: Observed, revision: number): void {
  if (status?.status.status !== 'error' || status.observedRevision < revision) return;
  throw new SlipwayError('operator-failed', `The operator of "${name}" failed: ${status.status.message}`, {
    remedy: 'It keeps trying. `slipway model status` shows how it fares.',
  });
}

/** Python's exception, or else the hook's own last line: the very last is the operator's, and gives the exit code. */
function causeIn(logTail: readonly string[]): string | undefined {
  const lines = logTail.map((line) => line.trim()).filter(Boolean);
  const cause = lines.findLast((line) => /^[\w.]+(Error|Exception): /.test(line)) ?? lines.at(-2) ?? lines.at(-1);
  return cause?.replace(/^(ops\.[\w.]*ModelError: )?ERROR /, '').slice(0, MAX_CAUSE_LENGTH);
}

export function hookFailure(
  application: string,
  { name, agent, history }: UnitStatusRecord,
  dying = false,
): SlipwayError {
  const logTail = history.findLast((run) => agent.message.includes(`"${run.name}"`))?.logTail ?? [];
  const cause = causeIn(logTail);
  const remove = `\`slipway app remove ${application} --force\``;
  const trust = logTail.some((line) => line.includes('--trust'))
    ? `If you trust this charm with the whole cluster, \`slipway app config ${application} --trust\` lets it go on.`
    : `Remove the cause with \`slipway app config\` or \`refresh\`, or try again with \`slipway app resolve ${name}\`.`;
  return new SlipwayError('hook-failed', `${name}: ${agent.message}${cause ? `: ${cause}` : '.'}`, {
    logTail,
    remedy: dying ? `${remove} passes over hooks that fail.` : `${trust} ${remove} removes the application.`,
  });
}

function unitWait({ name, agent, observedRevision }: UnitStatusRecord, revision: number): Wait {
  if (agent.state === 'executing') return `${name}: ${agent.message || 'running a hook'}`;
  return agent.state === 'idle' && observedRevision >= revision ? undefined : `${name} to take up the change`;
}

/** Throws on a failure that came with `revision` or later. An older one may be what this change mends. */
export function settlingWait(name: string, revision: number, observed: Observed): Wait {
  const { record, status, units } = observed;
  if (!record || (record.life === 'dying' && record.revision > revision))
    throw new SlipwayError('application-dying', `"${name}" was removed meanwhile.`, { remedy: 'Deploy it again.' });
  const starting = operatorWait(name, observed);
  if (starting || !status) return starting;
  const caughtUp = record.revision >= revision && status.observedRevision >= revision;
  throwOperatorError(name, observed, revision);
  const failed = units.find((unit) => unit.agent.state === 'error' && unit.observedRevision >= revision);
  if (failed) {
    const { code, message, remedy, logTail } = hookFailure(name, failed);
    const manual = ` With --no-retry-hooks a change does not run the hook again: only \`slipway app resolve ${failed.name}\` does.`;
    throw new SlipwayError(code, message, { logTail, remedy: record.retryHooks ? remedy : remedy + manual });
  }
  const { message: notice } = status.status;
  if (!caughtUp && notice && notice !== status.charmStatus?.message) return `the operator: ${notice}`;
  const busy = units.find((unit) => unit.agent.state === 'executing') ?? units.find((unit) => unitWait(unit, revision));
  if (busy) return unitWait(busy, revision);
  if (!caughtUp) return 'the operator to take up the change';
  if (units.length !== record.scale) return `the number of units to go from ${units.length} to ${record.scale}`;

  // Only now: until every hook has run, one of them may still replace the pod spec.
  const { state, message } = status.workload;
  if (state === 'failed') {
    throw new SlipwayError('workload-failed', `The workload of "${name}" cannot start: ${message}`, {
      remedy: `Remove the cause with \`slipway app config ${name}\` or \`slipway app refresh ${name}\`, or remove the application with \`slipway app remove ${name}\`.`,
    });
  }
  return state === 'rolling' ? `the workload's pods${message && `: ${message}`}` : undefined;
}
