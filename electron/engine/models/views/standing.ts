// The status of units, applications and models as shown, which the JSON calls `standing`. A record says what an agent
// last reported, and outlives that agent, so it is trusted only as far as the live pods agree with it.
import { inAnyScheme } from '../../../../shared/node/juju/labels.ts';
import { OPERATOR_CONTAINER, unitName, unitNumber } from '../../../../shared/common/models/names.ts';
import {
  isContainerRunning,
  isPodLive,
  isPodReady,
  type Pod,
  podProblem,
  whyUnplaced,
} from '../../../../shared/node/kube/workloads.ts';
import type {
  ApplicationRecord,
  ApplicationStatusRecord,
  UnitStatusRecord,
  WorkloadStatus,
} from '../../../../shared/common/models/records.ts';
import { ordinalOf } from '../../../../shared/node/juju/rollout.ts';
import { CHARM_CONTAINER } from '../../../../shared/node/juju/sidecar-pod.ts';
import { agentProblem } from '../../../../shared/node/juju/unit-pods.ts';
import type { ApplicationView, Standing, UnitView } from '../../../../shared/common/models/views.ts';

/** An application's records and its live pods. */
export interface LiveState {
  isSidecar: boolean;
  record: ApplicationRecord | undefined;
  status: ApplicationStatusRecord | undefined;
  units: readonly UnitStatusRecord[];
  operatorPod: Pod | undefined;
  /** By unit number. */
  unitPods: ReadonlyMap<number, Pod>;
}

/** How the live pods contradict a unit's record. `agent` is set when no agent is running to update the record. */
export interface Discrepancy extends Standing {
  agent?: 'allocating' | 'lost';
}

/** The most worrying first. */
const SEVERITY: Standing['status'][] = ['error', 'blocked', 'unknown', 'maintenance', 'waiting'];

function worstOf<One extends Standing>(standings: readonly One[]): One | undefined {
  return SEVERITY.flatMap((level) => standings.filter(({ status }) => status === level))[0];
}

const waiting = (message: string): Standing => ({ status: 'waiting', message });

/** `subject` is `its pod` or `its operator's pod`. */
function podDiscrepancy(subject: string, pod: Pod | undefined): Standing | undefined {
  if (!pod) return waiting(`${subject} is gone`);
  if (pod.status?.phase === 'Unknown') return { status: 'unknown', message: `there is no word from ${subject}` };
  if (!isPodLive(pod)) return waiting(`${subject} ${pod.metadata.deletionTimestamp ? 'is stopping' : 'has ended'}`);
  const unplaced = whyUnplaced(pod);
  return unplaced === undefined ? undefined : waiting(`${subject} has no node: ${unplaced}`);
}

function agentDiscrepancy(subject: string, pod: Pod | undefined, container: string): Discrepancy | undefined {
  const absent = podDiscrepancy(subject, pod);
  if (absent || !pod) return absent && { ...absent, agent: 'lost' };
  if (isPodReady(pod) || isContainerRunning(pod, container)) return undefined;
  const problem = container === CHARM_CONTAINER ? agentProblem(pod) : podProblem(pod);
  if (problem) return { status: 'error', message: problem.message, agent: 'lost' };
  return { ...waiting(`${subject} is starting`), agent: 'allocating' };
}

function operatorDiscrepancy({ operatorPod }: LiveState): Discrepancy | undefined {
  return agentDiscrepancy("its operator's pod", operatorPod, OPERATOR_CONTAINER);
}

function unitNumberOf(pod: Pod, isSidecar: boolean): number | undefined {
  if (isSidecar) return ordinalOf(pod);
  const unit = inAnyScheme(pod.metadata.annotations, 'unit');
  return unit === undefined ? undefined : unitNumber(unit);
}

/** `pods` are one application's. In a rolling update a podspec unit has two, and the better one counts. */
export function podsByUnit(pods: readonly Pod[], isSidecar: boolean): Map<number, Pod> {
  const bestLast = [...pods, ...pods.filter(isPodLive), ...pods.filter(isPodReady)];
  return new Map(
    bestLast.flatMap((pod): [number, Pod][] => {
      const number = unitNumberOf(pod, isSidecar);
      return number === undefined ? [] : [[number, pod]];
    }),
  );
}

function podOfUnit({ unitPods }: LiveState, unit: string): Pod | undefined {
  return unitPods.get(unitNumber(unit));
}

function sidecarDiscrepancy(unit: UnitStatusRecord, pod: Pod | undefined): Discrepancy | undefined {
  const discrepancy = agentDiscrepancy('its pod', pod, CHARM_CONTAINER);
  if (discrepancy || unit.pod?.uid === pod?.metadata.uid) return discrepancy;
  return { ...waiting('its agent is starting'), agent: 'allocating' };
}

function workloadDiscrepancy({ agent, workload }: UnitStatusRecord, pod: Pod | undefined): Discrepancy | undefined {
  const problem = pod && isPodLive(pod) && podProblem(pod);
  if (problem) return { status: 'error', message: problem.message };
  // Any other status is the charm's own account of why the workload does not serve.
  if (workload.status !== 'active' || agent.state === 'error' || (pod && isPodReady(pod))) return undefined;
  return podDiscrepancy('its pod', pod) ?? waiting('its pod is not ready');
}

export function discrepancyOf(unit: UnitStatusRecord, live: LiveState): Discrepancy | undefined {
  const pod = podOfUnit(live, unit.name);
  if (live.isSidecar) return sidecarDiscrepancy(unit, pod) ?? workloadDiscrepancy(unit, pod);
  // A charm that has set no pod spec lives in its operator alone.
  const hasWorkload = live.status !== undefined && live.status.workload.state !== 'none';
  return operatorDiscrepancy(live) ?? (hasWorkload ? workloadDiscrepancy(unit, pod) : undefined);
}

/** What overrules the status that the charm set. */
function troubleOf(unit: UnitStatusRecord, live: LiveState): Discrepancy | undefined {
  const { state, message } = unit.agent;
  const discrepancy = discrepancyOf(unit, live);
  if (discrepancy?.agent) return discrepancy;
  if (state === 'error') return { status: 'error', message };
  const isEarly = state === 'allocating' && unit.workload.status === 'active';
  return discrepancy ?? (isEarly ? waiting(message || 'its agent is starting') : undefined);
}

export function unitAsObserved(unit: UnitStatusRecord, live: LiveState): UnitView {
  const trouble = troubleOf(unit, live);
  const pod = podOfUnit(live, unit.name);
  return {
    ...unit,
    agent: trouble?.agent ? { state: trouble.agent, message: trouble.message } : unit.agent,
    workload: trouble ? { ...unit.workload, status: trouble.status, message: trouble.message } : unit.workload,
    pod: pod && { name: pod.metadata.name, uid: pod.metadata.uid, address: pod.status?.podIP, ready: isPodReady(pod) },
  };
}

/** Whether the agent that wrote the application's status still runs: its operator, or its leader. */
function isReporting(live: LiveState): boolean {
  if (!live.isSidecar) return !operatorDiscrepancy(live);
  const leader = live.units.find(({ name }) => name === live.status?.leader);
  return leader !== undefined && !discrepancyOf(leader, live)?.agent;
}

/** The trouble, if any, of each unit that is wanted or still exists. */
function unitTroubles({ name, scale }: ApplicationRecord, live: LiveState): Standing[] {
  const wanted = Array.from({ length: scale }, (_, number) => unitName(name, number));
  const byName = new Map(live.units.map((unit) => [unit.name, unit]));
  return [...new Set([...wanted, ...byName.keys()])].flatMap((unit) => {
    const reported = byName.get(unit);
    const trouble = reported ? troubleOf(reported, live) : newUnitTrouble(podOfUnit(live, unit));
    return trouble ? [{ status: trouble.status, message: `${unit}: ${trouble.message}` }] : [];
  });
}

function newUnitTrouble(pod: Pod | undefined): Standing {
  const problem = pod && podProblem(pod);
  if (problem) return { status: 'error', message: problem.message };
  return (pod && podDiscrepancy('its pod', pod)) ?? waiting('it has not started yet');
}

function standingOf(live: LiveState, hasStatefulSet: boolean): Standing {
  const { record, status, units, isSidecar } = live;
  if (!record) return { status: 'error', message: 'its record is missing or cannot be read' };
  if (record.life === 'dying') return { status: 'terminated', message: 'it is being removed' };
  // A deploy writes the record first.
  if (!hasStatefulSet && !status && units.length === 0) return waiting('it has no StatefulSet yet');
  if (!hasStatefulSet) return { status: 'error', message: 'its StatefulSet is gone' };
  const absent = isSidecar ? undefined : operatorDiscrepancy(live);
  if (absent) return { status: absent.status, message: absent.message };
  const reported = isReporting(live) ? status : undefined;
  if (reported?.workload.state === 'failed') return { status: 'error', message: reported.workload.message };
  const said = reported && { status: reported.status.status, message: reported.status.message };
  if (record.scale === 0 && units.length === 0 && said?.status !== 'error')
    return { status: 'unknown', message: 'it has no units' };
  const troubles = unitTroubles(record, live);
  if (said && said.status !== 'unknown') troubles.unshift(said);
  return worstOf(troubles) ?? said ?? waiting(isSidecar ? 'it has no leader' : 'its operator has not reported');
}

function statusAsObserved(live: LiveState, standing: Standing): ApplicationStatusRecord | undefined {
  const { status, units, unitPods, isSidecar } = live;
  const pods = [...unitPods.values()];
  if (!status || (isSidecar && units.length === 0)) return undefined;
  const shown: WorkloadStatus = { ...status.status, ...standing };
  const problem = pods.filter(isPodLive).map(podProblem).find(Boolean);
  const isDown = pods.filter(isPodReady).length < units.length;
  let { workload } = status;
  if (problem) workload = { state: 'failed', message: problem.message };
  else if (workload.state === 'ready' && isDown) workload = { state: 'rolling', message: 'not every pod is ready' };
  const unbacked = isReporting(live) ? {} : { charmStatus: undefined, leader: undefined, engine: [] };
  return { ...status, status: shown, workload, ...unbacked };
}

/** `hasStatefulSet`: whether the StatefulSet that runs the application's agents exists. */
export function applicationAsObserved(
  live: LiveState,
  hasStatefulSet: boolean,
): Pick<ApplicationView, 'standing' | 'status' | 'units'> {
  const standing = standingOf(live, hasStatefulSet);
  const units = live.units.map((unit) => unitAsObserved(unit, live));
  return { standing, status: statusAsObserved(live, standing), units };
}

const PHRASES: Partial<Record<Standing['status'], string>> = {
  error: 'in error',
  maintenance: 'in maintenance',
};

/** A model has the worst status of its applications, ignoring those that are scaled to zero or being removed. */
export function modelStanding(isOperatorReady: boolean, applications: readonly ApplicationView[]): Standing {
  const standings = applications
    .filter(({ wanted, standing }) => wanted?.scale !== 0 || standing.status === 'error')
    .map(({ standing }) => standing)
    // `unknown` with no message means that the agent runs and the charm sets no status.
    .filter(({ status, message }) => status !== 'unknown' || message !== '');
  const worst = worstOf(standings)?.status;
  if (!isOperatorReady && worst !== 'error') return waiting('operator not ready');
  if (!worst) return { status: 'active', message: 'ready' };
  const count = standings.filter(({ status }) => status === worst).length;
  return { status: worst, message: `${count} application${count === 1 ? '' : 's'} ${PHRASES[worst] ?? worst}` };
}
