// Whether an application has caught up with a change, is still at it, or has failed.
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { unitName, unitNumber } from '../../../../../shared/common/models/names.ts';
import { CHARM_CONTAINER } from '../../../../../shared/node/juju/sidecar-pod.ts';
import { isPodLive, isPodReady, type Pod, podProblem, whyUnplaced } from '../../../../../shared/node/kube/workloads.ts';
import type { ApplicationRecord, UnitStatusRecord } from '../../../../../shared/common/models/records.ts';
import { isBehindOnRelations, type ModelRelations } from '../../../../../shared/common/models/relations.ts';
import { isHeld, ordinalOf } from '../../../../../shared/node/juju/rollout.ts';
import { discrepancyOf } from '../../views/standing.ts';
import { agentProblem, runsCharmOf } from '../../../../../shared/node/juju/unit-pods.ts';
import { liveStateOf, isSidecar, type Observed } from './observe.ts';

/** Completes "Waiting for …". `undefined` when there is nothing left to wait for. */
export type Wait = string | undefined;

const MAX_CAUSE_LENGTH = 600;

/** Throws when the operator's pod will not come up by itself. */
function operatorWait(name: string, { operatorPod: pod, status }: Observed): Wait {
  const problem = pod && !pod.metadata.deletionTimestamp && podProblem(pod);
  if (problem) {
    throw new SlipwayError('operator-failed', `The operator of "${name}" cannot start: ${problem.message}`, {
      remedy: problem.crashed
        ? "The log of the operator's pod says more."
        : "Check that the cluster can get that image. `slipway model add` supplies a model's images again.",
    });
  }
  const unplaced = whyUnplaced(pod);
  if (unplaced?.includes('unbound immediate')) return "the operator's volume";
  if (unplaced) return `a node for the operator's pod: ${unplaced}`;
  if (!pod || !isPodReady(pod)) return "the operator's pod to start";
  return status ? undefined : 'the operator to report';
}

/** For the agent that runs `unit`'s hooks, or any unit's. Throws when its pod will not come up by itself. */
export function agentWait(name: string, observed: Observed, unit?: string): Wait {
  if (!isSidecar(observed)) return operatorWait(name, observed);
  throwWithoutStatefulSet(name, observed);
  const number = unit ? unitNumber(unit) : 0;
  const pod = podOfUnit(observed, number);
  if (pod) throwAgentProblem(name, pod);
  const reported = observed.units.some((one) => one.name === (unit ?? one.name));
  return reported || observed.record?.scale === 0 ? undefined : startingWait(unitName(name, number), pod);
}

/** An error that the operator reports itself, such as a charm that it cannot download, at `revision` or later. */
export function throwOperatorError(name: string, observed: Observed, revision: number): void {
  const { status } = observed;
  if (isSidecar(observed) || status?.status.status !== 'error' || status.observedRevision < revision) return;
  throw new SlipwayError('operator-failed', `The operator of "${name}" failed: ${status.status.message}`, {
    remedy: 'It keeps trying. `slipway model status` shows its state.',
  });
}

/** Python's exception, or else the hook's own last line: the very last is the operator's, and gives the exit code. */
function causeIn(logTail: readonly string[]): string | undefined {
  const lines = logTail.map((line) => line.trim()).filter(Boolean);
  const cause = lines.findLast((line) => /^[\w.]+(Error|Exception): /.test(line)) ?? lines.at(-2) ?? lines.at(-1);
  return cause?.replace(/^((ops\.[\w.]*ModelError: )?ERROR|The hook failed:) /, '').slice(0, MAX_CAUSE_LENGTH);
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
    remedy: dying ? `${remove} skips hooks that fail.` : `${trust} ${remove} removes the application.`,
  });
}

function unitWait(unit: UnitStatusRecord, revision: number, relations: ModelRelations): Wait {
  const { name, agent, observedRevision } = unit;
  if (agent.state === 'executing') return `${name}: ${agent.message || 'running a hook'}`;
  if (agent.state === 'allocating' && agent.message) return `${name}: ${agent.message}`;
  if (agent.state !== 'idle' || observedRevision < revision) return `${name} to take up the change`;
  return isBehindOnRelations(unit, relations) ? `${name} to take up its relations` : undefined;
}

function unitsWait(revision: number, { units, relations }: Observed): Wait {
  const executing = units.filter(({ agent }) => agent.state === 'executing');
  return [...executing, ...units].map((unit) => unitWait(unit, revision, relations)).find(Boolean);
}

function throwHookFailure(record: ApplicationRecord, revision: number, { units, relations }: Observed): void {
  // Ending a relation drops its failed hook, so a unit that has not yet seen its relations' changes may still recover.
  const mayRecover = (unit: UnitStatusRecord): boolean =>
    unit.agent.message.includes('-relation-') && isBehindOnRelations(unit, relations);
  const failed = units.find(
    (unit) => unit.agent.state === 'error' && unit.observedRevision >= revision && !mayRecover(unit),
  );
  if (!failed) return;
  const { code, message, remedy, logTail } = hookFailure(record.name, failed);
  const manual = ` With --no-retry-hooks a change does not run the hook again: only \`slipway app resolve ${failed.name}\` does.`;
  throw new SlipwayError(code, message, { logTail, remedy: record.retryHooks ? remedy : remedy + manual });
}

function workloadFailure(name: string, message: string): SlipwayError {
  return new SlipwayError('workload-failed', `The workload of "${name}" cannot start: ${message}`, {
    remedy: `Remove the cause with \`slipway app config ${name}\` or \`slipway app refresh ${name}\`, or remove the application with \`slipway app remove ${name}\`.`,
  });
}

function podspecWait(record: ApplicationRecord, revision: number, observed: Observed): Wait {
  const { name, scale } = record;
  const { status, units } = observed;
  const starting = operatorWait(name, observed);
  if (starting || !status) return starting;
  const caughtUp = record.revision >= revision && status.observedRevision >= revision;
  throwOperatorError(name, observed, revision);
  throwHookFailure(record, revision, observed);
  const { message: notice } = status.status;
  if (!caughtUp && notice && notice !== status.charmStatus?.message) return `the operator: ${notice}`;
  const busy = unitsWait(revision, observed);
  if (busy) return busy;
  if (!caughtUp) return 'the operator to take up the change';
  if (units.length !== scale) return `the number of units to go from ${units.length} to ${scale}`;

  // Only now: until every hook has run, one of them may still replace the pod spec.
  const { state, message } = status.workload;
  if (state === 'failed') throw workloadFailure(name, message);
  return state === 'rolling' ? `the workload's pods${message && `: ${message}`}` : undefined;
}

/** Until each unit that stays has reported from a pod with the record's charm, and no other pod is left. */
function podsWait(record: ApplicationRecord, observed: Observed): Wait {
  const { name, scale } = record;
  const { pods, units, statefulSet } = observed;
  const isRolling = pods.some((pod) => !runsCharmOf(record, pod));
  for (const pod of pods.filter((one) => isPodLive(one) && runsCharmOf(record, one))) {
    const stays = ordinalOf(pod) < scale;
    if (stays || units.some((unit) => unit.name === unitName(name, ordinalOf(pod)))) throwAgentProblem(name, pod);
    const problem = stays && podProblem(pod);
    if (problem) throw workloadFailure(name, problem.message);
  }
  // Kubernetes replaces pods from the highest ordinal down.
  for (let number = scale - 1; number >= 0; number--) {
    const unit = unitName(name, number);
    const pod = podOfUnit(observed, number);
    const status = units.find((one) => one.name === unit);
    if (pod && !runsCharmOf(record, pod))
      return statefulSet && isHeld(statefulSet, pod)
        ? `the charm to let the pod of ${unit} be replaced, which one of its actions may do`
        : `the pod of ${unit} to be replaced`;
    if (!pod || status?.pod?.uid !== pod.metadata.uid) return startingWait(unit, pod);
    if (status?.agent.state !== 'idle' || isPodReady(pod)) continue;
    const { status: state, message } = status.workload;
    if (state === 'active') return `the pod of ${unit} to be ready`;
    // A blocked unit's check may fail until the user acts. That matters only while it holds up a rolling update.
    if (isRolling) return `the pod of ${unit} to be ready (${state}: ${message})`;
  }
  const extra = pods.find((pod) => ordinalOf(pod) >= scale);
  return extra && `${unitName(name, ordinalOf(extra))} to go`;
}

function sidecarWait(record: ApplicationRecord, revision: number, observed: Observed): Wait {
  const { name, scale } = record;
  const { status, units, statefulSet } = observed;
  throwWithoutStatefulSet(name, observed);
  if (record.revision < revision) return 'the change to be stored';
  // A status that was reported from a pod that has since gone is stale.
  const heard = units.filter((unit) => unit.pod?.uid === podOfUnit(observed, unitNumber(unit.name))?.metadata.uid);
  throwHookFailure(record, revision, { ...observed, units: heard });
  const pending = podsWait(record, observed);
  const running = heard.find(({ agent }) => agent.state === 'executing');
  const wait = (running ? undefined : pending) ?? unitsWait(revision, { ...observed, units: heard }) ?? pending;
  if (wait) return wait;
  if (units.length !== scale || statefulSet?.spec.replicas !== scale)
    return `the number of units to go from ${units.length} to ${scale}`;
  if (scale === 0) return undefined;
  if (!units.some((unit) => unit.name === status?.leader)) return 'a leader';
  return status && status.observedRevision >= revision ? undefined : 'the leader to report';
}

/** Until the live pods agree with the records. A daemon charm may have more units than the cluster has nodes. */
function discrepancyWait({ charm }: ApplicationRecord, observed: Observed): Wait {
  const live = liveStateOf(observed);
  const isSpare = (unit: UnitStatusRecord): boolean => !unit.pod && charm.info.deployment.type === 'daemon';
  for (const unit of observed.units) {
    const discrepancy = discrepancyOf(unit, live);
    if (discrepancy && !isSpare(unit)) return `${unit.name}: ${discrepancy.message}`;
  }
  return undefined;
}

/** Throws on a failure that came with `revision` or later. An older failure may be what this change fixes. */
export function settlingWait(name: string, revision: number, observed: Observed): Wait {
  const { record } = observed;
  if (!record || (record.life === 'dying' && record.revision > revision))
    throw new SlipwayError('application-dying', `"${name}" was removed meanwhile.`, { remedy: 'Deploy it again.' });
  return (
    (isSidecar(observed) ? sidecarWait : podspecWait)(record, revision, observed) ?? discrepancyWait(record, observed)
  );
}

function podOfUnit({ pods }: Observed, number: number): Pod | undefined {
  return pods.find((pod) => isPodLive(pod) && ordinalOf(pod) === number);
}

function throwAgentProblem(application: string, pod: Pod): void {
  const problem = agentProblem(pod);
  if (!problem) return;
  throw new SlipwayError(
    'operator-failed',
    `${unitName(application, ordinalOf(pod))} cannot start: ${problem.message}`,
    {
      remedy:
        problem.crashed && problem.container === CHARM_CONTAINER
          ? '`slipway model logs` says more. A base image must have glibc, a shell and Python.'
          : "Check that the cluster can get the right image. `slipway model add` supplies a model's images again.",
    },
  );
}

function throwWithoutStatefulSet(application: string, { statefulSet }: Observed): void {
  if (statefulSet) return;
  throw new SlipwayError('operator-failed', `"${application}" has lost its StatefulSet.`, {
    remedy: 'Run its deploy again, or remove it.',
  });
}

/** Completes "Waiting for …", for a unit whose agent has not reported from this pod. */
function startingWait(unit: string, pod: Pod | undefined): string {
  const unplaced = whyUnplaced(pod);
  if (unplaced?.includes('unbound immediate')) return `the volumes of ${unit}`;
  return unplaced ? `a node for ${unit}: ${unplaced}` : `the pod of ${unit} to start`;
}
