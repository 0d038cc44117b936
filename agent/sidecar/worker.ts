import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { POD } from '../../shared/node/kube/objects.ts';
import { watchKind } from '../../shared/node/kube/watch.ts';
import { unlessAborted } from '../../shared/node/async/wait.ts';
import { messageOf } from '../../shared/common/errors.ts';
import { unitTag } from '../../shared/common/models/names.ts';
import { isPodReady, type Pod } from '../../shared/node/kube/workloads.ts';
import { isUnitDying, type TaskRecord } from '../../shared/common/models/records.ts';
import { CONTAINERS_DIR } from '../../shared/node/juju/sidecar-pod.ts';
import { Bell } from '../engine/bell.ts';
import { Scope } from '../engine/scope.ts';
import type { Api } from '../host/api.ts';
import { CharmInstaller } from '../host/charm-installer.ts';
import { watchClient } from '../host/client.ts';
import type { HostConfig } from '../host/config.ts';
import { writeProfileSnippet } from '../host/introspection.ts';
import { reconcileCharm } from '../host/reconcile-charm.ts';
import { unitPaths } from '../host/paths.ts';
import { unitHost } from '../host/unit-host.ts';
import { UnitSupervisor } from '../host/unit-supervisor.ts';
import { type RunCommands, serveRunRequests } from '../remote/run-listener.ts';
import type { KubernetesStatusBoard } from '../store/status-board.ts';
import type { Log, UnitHost } from '../uniter/host.ts';
import type { LeaderLease } from '../uniter/leadership.ts';
import type { OwnPod, PebbleReport } from '../uniter/pod-hooks.ts';
import { HookRunner } from '../uniter/runner.ts';
import { watchPebble } from './pebble.ts';
import { PinnedCharm } from './pinned-charm.ts';
import type { PodIdentity } from './pod-identity.ts';
import { Readiness } from './readiness.ts';

/** Runs the one unit of a sidecar pod, whenever the application wants it. */
export class UnitWorker {
  readonly #config: HostConfig;
  readonly #pod: PodIdentity;
  readonly #ending: AbortSignal;
  readonly #log: Log;
  readonly #knowsCharm: () => boolean;
  /** Rings for anything that the unit may have to act on. */
  readonly #changes = new Bell();
  readonly #reports = new Map<string, PebbleReport | undefined>();
  #tasks = (): TaskRecord[] => [];
  #supervisor: UnitSupervisor | undefined;

  constructor(config: HostConfig, pod: PodIdentity, ending: AbortSignal) {
    const latest = config.api.application;
    const pinned = new PinnedCharm(pod, join(config.dataDir, 'pinned-charm.json'));
    const api: Api = { ...config.api, application: () => pinned.within(latest()) ?? latest() };
    this.#config = { ...config, api };
    this.#knowsCharm = (): boolean => pinned.within(latest()) !== undefined;
    this.#pod = pod;
    this.#ending = ending;
    this.#log = config.logger(pod.unit);
  }

  /** Ends only by throwing, and only once the unit has stopped. */
  async run(signal: AbortSignal): Promise<void> {
    using services = new Scope(); // outlive `signal`, as a running hook may
    const { api } = this.#config;
    const { unit } = this.#pod;
    const exists = (): boolean => api.board.units().some(({ name }) => name === unit);
    try {
      await unlessAborted(this.#startServices(services.signal), signal);
      for (;;) {
        // The pod stays after its unit has gone, until the desktop lowers the replicas.
        await this.#changes.until(() => exists() || !isUnitDying(unit, api.application()), signal);
        await this.#runUnit(signal);
        api.board.removeUnit(unit);
        this.#log('info', `Removed ${unit}.`);
      }
    } finally {
      if (this.#ending.aborted && exists()) this.#showAllocating('its pod is stopping');
      await api.board.flush(AbortSignal.timeout(2000)).catch(() => undefined);
    }
  }

  async #startServices(signal: AbortSignal): Promise<void> {
    const { api, client, dataDir, profileDir } = this.#config;
    const { ring } = this.#changes;
    api.changes.onRing(ring, signal);
    client.lease.watch(() => undefined, signal);
    for (const name of this.#pod.containers) {
      const onReport = (report: PebbleReport | undefined): void => {
        this.#reports.set(name, report);
        ring();
      };
      const onProblem = (problem: string): void => this.#log('warn', `Cannot follow Pebble in ${name}: ${problem}`);
      watchPebble(join(CONTAINERS_DIR, name, 'pebble.socket'), { onReport, onProblem }, signal).catch(() => undefined);
    }
    await writeProfileSnippet(profileDir, dataDir).catch((error: unknown) =>
      this.#log('debug', `Cannot write the profile snippet: ${messageOf(error)}`),
    );
    // A file and not an abstract socket, which the workloads could reach too. So it needs no token.
    const socket = join(dataDir, 'run.socket');
    await rm(socket, { force: true });
    await serveRunRequests({ socket }, () => true, this.#runCommands, signal);
    this.#tasks = (await watchClient(client, ring, this.#log, signal)).tasks;
  }

  readonly #runCommands: RunCommands = async ({ unit: named, ...commands }, stdio, signal) => {
    const { unit } = this.#pod;
    if (!['', unit, unitTag(unit)].includes(named)) throw new Error(`this pod is unit ${unit}, not ${named}`);
    if (!this.#supervisor) throw new Error(`${unit} is not running`);
    return this.#supervisor.runCommands(commands, stdio, signal);
  };

  /** Resolves when the unit has been removed. */
  async #runUnit(signal: AbortSignal): Promise<void> {
    const { api, clock, dataDir, download, charmGuard, client } = this.#config;
    using work = new Scope(signal);
    this.#showAllocating('its agent is starting');
    this.#followPod(work.signal);
    const installer = new CharmInstaller(unitPaths(dataDir, this.#pod.unit).dir, download, charmGuard);
    const readiness = new Readiness(this.#pod, clock);
    const loops = [
      this.#reconcileCharm(installer, work.signal),
      this.#reconcileStatus(work.signal),
      readiness.run(work.signal),
    ].map((one) => one.catch(work.abort));
    const host = this.#host(installer, readiness);
    this.#supervisor = new UnitSupervisor({ host, runner: new HookRunner(), dataDir, translateError: undefined });
    try {
      await this.#supervisor.run(work.signal);
    } finally {
      this.#supervisor = undefined;
      work.abort();
      await Promise.all(loops);
    }
    await client.tasks.failUnstartable(this.#ownTasks(), () => false, signal);
    api.board.setNotice(undefined);
  }

  #host(installer: CharmInstaller, readiness: Readiness): UnitHost {
    const { unit, uid, containers } = this.#pod;
    const host = unitHost(unit, this.#config, { changes: this.#changes, installer, tasks: this.#tasks });
    const pod = (): OwnPod => ({
      id: uid,
      ending: this.#ending.aborted,
      containers: containers.map((name) => ({ name, report: this.#reports.get(name) })),
    });
    return {
      ...host,
      view: () => ({ ...host.view(), pod: pod() }),
      // The charm never changes in this pod, so hooks run where it was unpacked.
      deployCharm: (signal) => installer.withCharm((_, version) => Promise.resolve(version), signal),
      state: readiness.following(host.state),
      lease: publishingLease(host.lease, this.#config.api.board),
    };
  }

  async #reconcileCharm(installer: CharmInstaller, signal: AbortSignal): Promise<void> {
    const { api, clock } = this.#config;
    if (!this.#knowsCharm()) api.board.setNotice({ status: 'maintenance', message: 'its pod is for another charm' });
    await this.#changes.until(this.#knowsCharm, signal);
    await reconcileCharm({ api, installer, clock, log: this.#log }, this.#changes.ring, signal);
  }

  async #reconcileStatus(signal: AbortSignal): Promise<void> {
    const { api, client } = this.#config;
    const workload = { state: this.#pod.containers.length > 0 ? 'ready' : 'none', message: '' } as const;
    for (;;) {
      const seen = this.#changes.rings;
      api.board.update({ observedRevision: api.application().revision, workload });
      await client.tasks.failUnstartable(this.#ownTasks(), () => true, signal);
      await this.#changes.wait(seen, signal);
    }
  }

  #ownTasks(): TaskRecord[] {
    return this.#tasks().filter(({ unit }) => unit === this.#pod.unit);
  }

  #followPod(signal: AbortSignal): void {
    const { kube, namespace } = this.#config.api.home;
    const request = { ...POD, namespace, fieldSelector: `metadata.name=${this.#pod.name}` };
    watchKind<Pod>(kube, request, ([pod]) => this.#showPod(pod !== undefined && isPodReady(pod)), signal);
  }

  #showPod(ready: boolean): void {
    const { unit, name, uid, address } = this.#pod;
    this.#config.api.board.setUnit(unit, { pod: { name, uid, address, ready } });
  }

  /** The error status of a failed hook is left in place. */
  #showAllocating(message: string): void {
    const { board } = this.#config.api;
    const { unit } = this.#pod;
    if (board.unit(unit).agent.state !== 'error') board.setUnit(unit, { agent: { state: 'allocating', message } });
    this.#showPod(false);
  }
}

/** Whoever holds the lease publishes the application's status, and has read it before the charm learns that it leads. */
function publishingLease(lease: LeaderLease, board: KubernetesStatusBoard): LeaderLease {
  return {
    async claim(unit, durationMs, signal) {
      const granted = await lease.claim(unit, durationMs, signal);
      if (granted) await board.lead(granted.since + durationMs, signal);
      return granted;
    },
    untilFree: (signal) => lease.untilFree(signal),
    async release(unit, signal) {
      await board.resign(signal);
      await lease.release(unit, signal);
    },
  };
}
