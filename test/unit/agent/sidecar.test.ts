import { mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sortableTime } from '../../../agent/sidecar/pebble.ts';
import { PinnedCharm } from '../../../agent/sidecar/pinned-charm.ts';
import { podIdentity } from '../../../agent/sidecar/pod-identity.ts';
import { Readiness } from '../../../agent/sidecar/readiness.ts';
import { MAX_SERVICE_PORTS, servicePorts } from '../../../agent/sidecar/service-ports.ts';
import { type Circumstances, planStep } from '../../../agent/uniter/plan.ts';
import { afterStopOfPod, awaitedContainers, type PebbleReport } from '../../../agent/uniter/pod-hooks.ts';
import { afterHook } from '../../../agent/uniter/resolver.ts';
import { newUnitState } from '../../../agent/uniter/unit-state.ts';
import { ApplicationRecord } from '../../../shared/common/models/records.ts';
import { AGENT_READY_PORT, charmVersionOf, PLACEHOLDER_PORT } from '../../../shared/node/juju/sidecar-pod.ts';
import { ManualClock } from '../../support/models/manual-clock.ts';
import { applicationRecord, charmInfo } from '../../support/models/workloads.ts';

const SEEDED = { seed: 7, numRuns: 200 };
const info = charmInfo({}, { layout: 'sidecar', storage: { data: { multiple: { min: 2 } } } });
const application = ApplicationRecord.parse(applicationRecord('web', info));

/** A unit whose every hook succeeds. */
class Unit {
  state = newUnitState('');
  reports: Record<string, PebbleReport | undefined> = { box: undefined, constructor: undefined };
  podId = 'first';
  dying = false;

  get now() {
    const containers = Object.entries(this.reports).map(([name, report]) => ({ name, report }));
    const pod = { id: this.podId, ending: false, containers };
    const calm = { unit: 'web/0', isLeader: true, charmReady: true, secretHooks: [], relationHooks: [] };
    return { ...calm, application, pod, dying: this.dying } as unknown as Circumstances;
  }

  boot(container: string, bootId: string, more: Partial<PebbleReport> = {}) {
    this.reports[container] = { bootId, notices: [], checks: [], ...more };
    return this.settle();
  }

  settle() {
    const hooks: string[] = [];
    for (let step = planStep(this.state, this.now); ; step = planStep(this.state, this.now)) {
      if (step.kind === 'note') this.state = { ...this.state, ...step.change };
      else if (step.kind !== 'hook') return hooks;
      else {
        const { name, pebble, storageIndex } = step.hook;
        hooks.push([name, pebble?.notice?.key ?? pebble?.check ?? storageIndex ?? []].flat().join(' '));
        this.state = afterHook(this.state, step.hook, this.now);
      }
    }
  }
}

function running() {
  const unit = new Unit();
  for (const name of ['box', 'constructor']) unit.boot(name, 'a');
  return unit;
}

describe('hooks in a sidecar pod', () => {
  test('a unit starts without its workloads, and is awaited until it has heard of each', () => {
    const unit = new Unit();
    const storage = ['data-storage-attached', 'data-storage-attached 1'];
    expect(unit.settle()).toEqual(['install', 'leader-elected', ...storage, 'config-changed', 'start']);
    expect(unit.boot('box', 'a')).toEqual(['box-pebble-ready']);
    expect(awaitedContainers(unit.state, unit.now.pod)).toEqual(['constructor']);
    expect(unit.boot('constructor', 'a')).toEqual(['constructor-pebble-ready']);
    expect(awaitedContainers(unit.state, unit.now.pod)).toEqual([]);
    unit.dying = true;
    expect(unit.settle()).toEqual(['stop', 'data-storage-detaching', 'data-storage-detaching 1', 'remove']);
  });

  test('a notice is told once each time it occurs, and a restart repeats none', () => {
    const unit = running();
    const [one, two] = [
      { id: '1', key: 'a.b/one', at: '1' },
      { id: '2', key: 'a.b/two', at: '2' },
    ];
    const told = (key: string) => `box-pebble-custom-notice a.b/${key}`;
    expect(unit.boot('box', 'a', { notices: [one, two] })).toEqual([told('one'), told('two')]);
    const notices = [two, { ...one, at: '3' }];
    expect(unit.boot('box', 'a', { notices })).toEqual([told('one')]);
    expect(unit.boot('box', 'b', { notices })).toEqual(['box-pebble-ready']);
  });

  test('a check recovers only after it has failed in the same Pebble', () => {
    const unit = running();
    const check = (bootId: string, status: string) => unit.boot('box', bootId, { checks: [{ name: 'http', status }] });
    expect(check('a', 'up')).toEqual([]);
    expect(check('a', 'down')).toEqual(['box-pebble-check-failed http']);
    expect(check('a', 'inactive')).toEqual([]);
    expect(check('a', 'up')).toEqual(['box-pebble-check-recovered http']);
    check('a', 'down');
    expect(check('b', 'up')).toEqual(['box-pebble-ready']);
  });

  test('a new pod sets the charm up again, even after a failure; the same pod only starts again', () => {
    const unit = running();
    const ready = ['box-pebble-ready', 'constructor-pebble-ready'];
    unit.state = afterStopOfPod(unit.state);
    expect(unit.settle()).toEqual(['start', ...ready]);
    unit.state.attempt = { hook: { name: 'update-status' }, charmVersion: charmVersionOf(application), count: 1 };
    expect(unit.settle()).toEqual([]);
    unit.podId = 'second';
    expect(unit.settle()).toEqual(['upgrade-charm', 'config-changed', 'start', ...ready]);
  });

  test('a failed hook is dropped when its Pebble has been replaced, not while it is down', () => {
    const unit = running();
    const hook = { name: 'box-pebble-check-failed', pebble: { container: 'box', bootId: 'a', check: 'http' } };
    unit.state.attempt = { hook, charmVersion: charmVersionOf(application), count: 1 };
    unit.reports.box = undefined;
    expect([unit.settle(), unit.state.attempt?.hook]).toEqual([[], hook]);
    expect(unit.boot('box', 'b')).toEqual(['box-pebble-ready']);
  });
});

test('a pod is ready between start and stop, and waits only so long for pebble-ready', async () => {
  const address = '127.0.77.1';
  const [clock, stop, unit] = [new ManualClock(), new AbortController(), new Unit()];
  onTestFinished(() => stop.abort());
  const pod = { unit: 'web/0', name: 'web-0', uid: 'first', address, containers: ['box'], charmVersion: '' };
  const readiness = new Readiness(pod, clock);
  readiness.run(stop.signal).catch(() => {});
  const store = readiness.following({ load: async () => undefined, save: async () => {}, delete: async () => {} });
  async function isReadyAfter(ms: number, state = unit.state) {
    await store.save(state, stop.signal);
    await clock.advance(ms);
    return new Promise((resolve) => {
      const socket = connect(AGENT_READY_PORT, address, () => resolve(Boolean(socket.destroy())));
      socket.on('error', () => resolve(false));
    });
  }
  expect(await isReadyAfter(60_000)).toBe(false);
  unit.settle();
  expect(await isReadyAfter(60_000, { ...unit.state, pod: { id: 'earlier', told: {} } })).toBe(false);
  expect([await isReadyAfter(9000), await isReadyAfter(1000)]).toEqual([false, true]);
  expect(await isReadyAfter(0, afterStopOfPod(unit.state))).toBe(false);
  unit.boot('box', 'a');
  expect(await isReadyAfter(0)).toBe(true);
});

test("Pebble's times sort as text", async () => {
  const written = (nanos: number) =>
    `2030-01-01T00:00:0${Math.floor(nanos / 1e9)}${`.${String(nanos % 1e9).padStart(9, '0')}`.replace(/\.?0*$/, '')}Z`;
  const nanos = fc.tuple(fc.nat(9), fc.nat(9)).map(([digit, power]) => digit * 10 ** power);
  await fc.assert(
    fc.property(nanos, nanos, (a, b) => sortableTime(written(a)) < sortableTime(written(b)) === a < b),
    SEEDED,
  );
});

test('a pod keeps its charm through a refresh and a restart, and reports no later revision until it is doomed', () => {
  const folder = mkdtempSync(join(tmpdir(), 'slipway-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const open = () => new PinnedCharm({ unit: 'web/0', charmVersion: charmVersionOf(application) }, join(folder, 'pin'));
  const refreshed = { ...application, revision: 5, trust: true, charm: { ...application.charm, modifiedVersion: 1 } };
  expect(open().within(refreshed)).toBeUndefined();
  expect(open().within(application)).toBe(application);
  expect(open().within(refreshed)).toEqual({ ...application, trust: true });
  expect(open().within({ ...refreshed, scale: 0 })).toMatchObject({ revision: 5, charm: application.charm });
});

test("a pod's name gives its unit", () => {
  const env = {
    JUJU_K8S_POD_UUID: 'u',
    JUJU_K8S_POD_IP: '10.0.0.1',
    SLIPWAY_CHARM_VERSION: 'v',
    JUJU_CONTAINER_NAMES: '',
  };
  expect(podIdentity('a-b2', { ...env, JUJU_K8S_POD_NAME: 'a-b2-10' })).toMatchObject({
    unit: 'a-b2/10',
    containers: [],
  });
  expect(() => podIdentity('web', { ...env, JUJU_K8S_POD_NAME: 'web-debug' })).toThrow('not a valid unit name');
  expect(() => podIdentity('web', env)).toThrow('JUJU_K8S_POD_NAME');
});

describe("the Service's ports", () => {
  const names = (ports: { name?: string }[]) => ports.map(({ name }) => name);

  test('replace the placeholder, which comes back when the last is closed', () => {
    const opened = servicePorts([PLACEHOLDER_PORT], ['80-81/tcp', '53/udp', 'icmp', '80/tcp']);
    expect(names(opened)).toEqual(['juju-53-udp', 'juju-80-tcp', 'juju-81-tcp']);
    expect(servicePorts(opened, ['icmp'])).toEqual([PLACEHOLDER_PORT]);
  });

  test("leave the charm's own alone, and keep what the cluster added", () => {
    const own = { name: 'http', port: 80, protocol: 'TCP' };
    const ours = { name: 'juju-81-tcp', port: 81, protocol: 'TCP', nodePort: 31_000 };
    expect(servicePorts([own, ours], ['80-81/tcp'])).toEqual([own, ours]);
    expect(servicePorts([own, ours], [])).toEqual([own]);
    expect(names(servicePorts([{ port: 80, protocol: 'TCP' }], ['81/tcp']))).toEqual(['port-80', 'juju-81-tcp']);
  });

  test('are limited, and a wide range crowds out no single port', () => {
    const ports = servicePorts([], ['1-65535/udp', '8080/tcp']);
    expect([ports.length, ports[0]?.port]).toEqual([MAX_SERVICE_PORTS, 8080]);
  });
});
