// The order of hooks, from what is there now: a restart and a missed event take the same path.
import { createHash } from 'node:crypto';
import { effectiveConfig } from '../../shared/common/models/config.ts';
import type { ApplicationRecord } from '../../shared/common/models/records.ts';
import { storageInstances } from '../../shared/common/models/storage.ts';
import { charmVersionOf } from '../../shared/node/juju/sidecar-pod.ts';
import { type Hook, isSameHook } from './hook.ts';
import { afterPebbleHook, isForAnEarlierPebble, nextPebbleHook, type OwnPod } from './pod-hooks.ts';
import type { UnitState } from './unit-state.ts';

export interface Situation {
  application: ApplicationRecord;
  dying: boolean;
  isLeader: boolean;
  address: string | undefined;
  pod?: OwnPod;
  /** The secret hooks that are due. */
  secretHooks: Hook[];
  /** The relation hooks that are due, in order. */
  relationHooks: Hook[];
}

function configHashOf({ charm, config, trust }: ApplicationRecord): string {
  const values = Object.entries(effectiveConfig(charm.info.options, config)).sort(([a], [b]) => (a < b ? -1 : 1));
  return createHash('sha256')
    .update(JSON.stringify([values, trust]))
    .digest('hex');
}

/** A unit that has begun to stop goes all the way, even if it is wanted again. */
export function isLeaving(state: UnitState, dying: boolean): boolean {
  return dying || state.phase === 'stopped' || state.phase === 'removed';
}

/** `undefined` when the unit is up to date or, if it is leaving, may go. */
export function nextHook(state: UnitState, situation: Situation): Hook | undefined {
  const { application, isLeader, address, pod } = situation;
  const [relationHook] = situation.relationHooks;
  if (isLeaving(state, situation.dying)) return relationHook ?? nextLeavingHook(state);

  if (state.phase === 'new') return { name: 'install' };
  if (state.charmVersion !== charmVersionOf(application)) return { name: 'upgrade-charm' };
  if (relationHook?.relation?.kind === 'created') return relationHook;
  if (isLeader && state.role !== 'leader') return { name: 'leader-elected' };
  if (state.role === 'untold') return { name: 'leader-settings-changed' };
  const attaching = nextAttachingHook(state, application);
  // A sidecar pod has its volumes from the start. A pod spec's come with the pod, which `start` asks for.
  if (attaching && pod) return attaching;
  const { knownAddress } = state.data;
  const moved = knownAddress !== undefined && address !== undefined && address !== knownAddress;
  if (moved || state.configHash !== configHashOf(application)) return { name: 'config-changed' };
  if (state.phase === 'installed') return { name: 'start' };
  return attaching ?? nextPebbleHook(state, pod) ?? relationHook ?? situation.secretHooks[0];
}

function nextLeavingHook(state: UnitState): Hook | undefined {
  const { phase } = state;
  if (phase === 'new' || phase === 'removed') return undefined;
  if (phase !== 'stopped') return { name: 'stop' };
  return nextDetachingHook(state) ?? { name: 'remove' };
}

/** Whether a failed hook's event no longer holds, so that running it again would mislead the charm. */
export function isObsolete(hook: Hook, { isLeader, secretHooks, relationHooks, pod }: Situation): boolean {
  if (hook.pebble) return isForAnEarlierPebble(hook.pebble, pod);
  if (hook.name === 'leader-elected') return !isLeader;
  const due = hook.relation ? relationHooks : hook.secret && secretHooks;
  return due !== undefined && !due.some((one) => isSameHook(one, hook));
}

/** The state once `hook` has succeeded or was skipped. */
export function afterHook(before: UnitState, hook: Hook, { application, address }: Situation): UnitState {
  const state = { ...before, attempt: undefined };
  const charmVersion = charmVersionOf(application);
  if (hook.storage) return afterStorageHook(state, hook);
  if (hook.pebble) return afterPebbleHook(state, hook.name, hook.pebble);
  switch (hook.name) {
    case 'install':
      return { ...state, phase: 'installed', charmVersion };
    case 'upgrade-charm':
      return { ...state, charmVersion, configHash: '' };
    case 'leader-elected':
      return { ...state, role: 'leader' };
    case 'leader-settings-changed':
      return { ...state, role: 'follower' };
    case 'config-changed': {
      const known = state.data.knownAddress;
      const data = { ...state.data, knownAddress: known === undefined ? undefined : (address ?? known) };
      return { ...state, data, configHash: configHashOf(application) };
    }
    case 'start':
      return { ...state, phase: 'started' };
    case 'stop':
      return { ...state, phase: 'stopped' };
    case 'remove':
      return { ...state, phase: 'removed' };
    default:
      return state;
  }
}

function hookFor(storage: string, index: number, event: 'attached' | 'detaching'): Hook {
  return { name: `${storage}-storage-${event}`, storage, ...(index > 0 && { storageIndex: index }) };
}

function keyOf({ storage = '', storageIndex }: Hook): string {
  return storageIndex ? `${storage}/${storageIndex}` : storage;
}

function nextAttachingHook({ attachedStorage }: UnitState, application: ApplicationRecord): Hook | undefined {
  return storageInstances(application)
    .map(({ name, index }) => hookFor(name, index, 'attached'))
    .find((hook) => !attachedStorage.includes(keyOf(hook)));
}

function nextDetachingHook({ attachedStorage: [key] }: UnitState): Hook | undefined {
  const [storage, index = 0] = key?.split('/') ?? [];
  return storage ? hookFor(storage, Number(index), 'detaching') : undefined;
}

function afterStorageHook(state: UnitState, hook: Hook): UnitState {
  const others = state.attachedStorage.filter((key) => key !== keyOf(hook));
  return { ...state, attachedStorage: hook.name.endsWith('-attached') ? [...others, keyOf(hook)] : others };
}
