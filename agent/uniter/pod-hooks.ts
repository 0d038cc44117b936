// The hooks that come of a unit living in a pod of its own, beside its workloads' Pebbles.
import { ownValue } from '../../shared/common/maps.ts';
import type { Hook } from './hook.ts';
import type { ToldOfPebble, UnitState } from './unit-state.ts';

type PebbleEvent = NonNullable<Hook['pebble']>;

/** What one container's Pebble says now. */
export interface PebbleReport {
  bootId: string;
  /** The custom notices, oldest first. `at` is when one last occurred, as text that sorts by time. */
  notices: NonNullable<PebbleEvent['notice']>[];
  checks: { name: string; status: string }[];
}

export interface OwnPod {
  id: string;
  /** The pod has been told to stop. */
  ending: boolean;
  /** A container has no report while its Pebble does not answer. */
  containers: { name: string; report: PebbleReport | undefined }[];
}

function toldOf({ pod }: UnitState, container: string): ToldOfPebble | undefined {
  return pod && ownValue(pod.told, container);
}

/** A new pod has none of the files that hooks made, so the charm sets itself up again before any hook is retried. */
export function arrivalIn({ id }: OwnPod, { phase }: UnitState): Partial<UnitState> {
  const pod = { id, told: {} };
  return { pod, attempt: undefined, charmVersion: '', phase: phase === 'started' ? 'installed' : phase };
}

/** For a pod that comes back as the same one, as it does when its node restarts. */
export function afterStopOfPod(state: UnitState): UnitState {
  const told = Object.entries(state.pod?.told ?? {}).map(([name, one]) => [name, { ...one, bootId: '' }] as const);
  return { ...state, phase: 'installed', pod: state.pod && { ...state.pod, told: Object.fromEntries(told) } };
}

/** The containers whose `pebble-ready` has yet to run. */
export function awaitedContainers(state: UnitState, pod: OwnPod | undefined): string[] {
  const awaited = pod?.containers.filter(
    ({ name, report }) => !report || toldOf(state, name)?.bootId !== report.bootId,
  );
  return awaited?.map(({ name }) => name) ?? [];
}

function dueIn(container: string, { bootId, notices, checks }: PebbleReport, told: ToldOfPebble | undefined): Hook[] {
  const hook = (event: string, more?: Partial<PebbleEvent>): Hook => ({
    name: `${container}-pebble-${event}`,
    pebble: { container, bootId, ...more },
  });
  if (told?.bootId !== bootId) return [hook('ready')];
  const changed = checks.filter(({ name, status }) => status === (told.failedChecks.includes(name) ? 'up' : 'down'));
  const notice = notices.find(({ at }) => at > told.noticedUntil);
  return [
    ...changed.map(({ name, status }) => hook(status === 'up' ? 'check-recovered' : 'check-failed', { check: name })),
    ...(notice ? [hook('custom-notice', { notice })] : []),
  ];
}

export function nextPebbleHook(state: UnitState, pod: OwnPod | undefined): Hook | undefined {
  const due = pod?.containers.flatMap(({ name, report }) => (report ? dueIn(name, report, toldOf(state, name)) : []));
  return due?.find(({ name }) => name.endsWith('-pebble-ready')) ?? due?.[0];
}

export function isForAnEarlierPebble({ container, bootId }: PebbleEvent, pod: OwnPod | undefined): boolean {
  const report = pod?.containers.find(({ name }) => name === container)?.report;
  return report !== undefined && report.bootId !== bootId;
}

export function afterPebbleHook(state: UnitState, hookName: string, event: PebbleEvent): UnitState {
  const { container, bootId, notice, check } = event;
  const { noticedUntil = '', failedChecks = [] } = toldOf(state, container) ?? {};
  // A Pebble that restarts keeps its notices, and starts its checks afresh.
  const stillFailed = notice || check ? failedChecks.filter((name) => name !== check) : [];
  const told: ToldOfPebble = {
    bootId,
    noticedUntil: notice?.at ?? noticedUntil,
    failedChecks: check && hookName.endsWith('-failed') ? [...stillFailed, check] : stillFailed,
  };
  return { ...state, pod: state.pod && { ...state.pod, told: { ...state.pod.told, [container]: told } } };
}
