import { unlessAborted } from '../../shared/node/async/wait.ts';
import { messageOf } from '../../shared/common/errors.ts';
import { applicationOf, unitName, unitNumber } from '../../shared/common/models/names.ts';
import type { TaskRecord } from '../../shared/common/models/records.ts';
import { Bell } from '../engine/bell.ts';
import { Scope } from '../engine/scope.ts';
import { CharmInstaller } from '../host/charm-installer.ts';
import { watchClient } from '../host/client.ts';
import type { HostConfig } from '../host/config.ts';
import { writeProfileSnippet } from '../host/introspection.ts';
import { reconcileCharm } from '../host/reconcile-charm.ts';
import { applicationDir } from '../host/paths.ts';
import { unitHost } from '../host/unit-host.ts';
import { UnitSupervisor } from '../host/unit-supervisor.ts';
import type { TlsIdentity } from '../remote/hook-protocol.ts';
import type { RemoteOptions, RemoteUnits, RunCommands } from '../remote/remote-units.ts';
import { documentNames } from '../store/document.ts';
import type { Log } from '../uniter/host.ts';
import { HookRunner } from '../uniter/runner.ts';
import type { UnitPod } from '../workload/unit-pods.ts';
import { startWorkload, type WorkloadReconciler } from '../workload/workload.ts';
import { PodSpecStore } from './pod-specs.ts';

export interface WorkerConfig extends HostConfig {
  /** How pods are reached, and how they reach this one. */
  remote: Pick<RemoteOptions, 'kube' | 'namespace' | 'caCert' | 'serviceIp' | 'podIp' | 'host'> & {
    identity: TlsIdentity;
  };
  startRemote: (options: RemoteOptions, signal: AbortSignal) => Promise<RemoteUnits>;
}

/** Runs the units that an application should have, and the workload that their leader describes. */
export class OperatorWorker {
  readonly #config: WorkerConfig;
  readonly #log: Log;
  /** Rings for anything that this worker or a unit may have to act on. */
  readonly #changes = new Bell();
  readonly #runner = new HookRunner();
  readonly #installer: CharmInstaller;
  readonly #podSpecs: PodSpecStore;
  readonly #units = new Map<string, { supervisor: UnitSupervisor; done: Promise<void> }>();
  #pods = new Map<string, UnitPod>();
  #tasks = (): TaskRecord[] => [];
  #remote: RemoteUnits | undefined;
  #workload: WorkloadReconciler | undefined;
  #toldWorkload = '';

  constructor(config: WorkerConfig) {
    const { conf, dataDir, download, charmGuard, api, logger } = config;
    this.#config = config;
    this.#log = logger(conf.application);
    this.#installer = new CharmInstaller(applicationDir(dataDir, conf.application), download, charmGuard);
    this.#podSpecs = new PodSpecStore(api.home, (signal) => {
      // Published before the unit goes idle, or the application would look settled on its old pods.
      this.#updateWorkload();
      return api.board.flush(signal);
    });
  }

  /** Ends only by throwing, and only once every unit has stopped. */
  async run(signal: AbortSignal): Promise<void> {
    using work = new Scope(signal);
    using services = new Scope(); // outlive `signal`, as a running hook may
    const { api, clock } = this.#config;
    let charms: Promise<void> | undefined;
    try {
      await this.#startServices(work, services.signal);
      const stored = await documentNames(api.home, work.signal);
      const numbers = stored.flatMap((name) => /^unit-(\d+)$/.exec(name)?.[1] ?? []).map(Number);
      const known = [...numbers, ...api.board.units().map(({ name }) => unitNumber(name))];
      for (const number of known.sort((a, b) => a - b)) this.#startUnit(number, work);

      const options = { api, installer: this.#installer, clock, log: this.#log };
      charms = reconcileCharm(options, this.#changes.ring, work.signal).catch(work.abort);
      for (;;) {
        const seen = this.#changes.rings;
        await this.#reconcile(work);
        await this.#changes.wait(seen, work.signal);
      }
    } finally {
      work.abort();
      await Promise.all([charms, ...[...this.#units.values()].map(({ done }) => done)]);
      await api.board.flush(AbortSignal.timeout(2000)).catch(() => undefined);
    }
  }

  async #startServices(work: Scope, signal: AbortSignal): Promise<void> {
    const { conf, api, client, dataDir, profileDir, remote, startRemote } = this.#config;
    const { ring } = this.#changes;
    await writeProfileSnippet(profileDir, dataDir).catch((error: unknown) =>
      this.#log('warn', `Cannot write the profile snippet: ${messageOf(error)}`),
    );
    await this.#podSpecs.load(work.signal);
    api.changes.onRing(ring, signal);
    client.lease.watch((leader) => api.board.update({ leader }), signal);
    this.#tasks = (await unlessAborted(watchClient(client, ring, this.#log, signal), work.signal)).tasks;

    if (api.application().charm.info.deployment.mode === 'operator') return;
    const onUnitPods = (pods: Map<string, UnitPod>): void => {
      this.#pods = pods;
      for (const unit of this.#units.keys()) api.board.setUnit(unit, { pod: pods.get(unit) });
      ring();
    };
    const { kube } = api.home;
    this.#workload = startWorkload(
      { kube, conf, onUnitPods, onStatus: (workload) => api.board.update({ workload }) },
      signal,
    );
    const options: RemoteOptions = {
      ...remote,
      application: conf.application,
      labels: conf.labels,
      dataDir,
      log: this.#log,
      hookCommands: this.#runner.answer,
      runCommands: this.#runCommands,
      withCharm: (read, until) => this.#installer.withCharm(read, until),
    };
    this.#remote = await unlessAborted(startRemote(options, signal), work.signal);
  }

  readonly #runCommands: RunCommands = async ({ unit, ...commands }, stdio, signal) => {
    const running = this.#units.get(unit);
    if (!running) throw new Error(`there is no unit ${unit}`);
    return running.supervisor.runCommands(commands, stdio, signal);
  };

  async #reconcile(work: Scope): Promise<void> {
    const { api, client } = this.#config;
    const application = api.application();
    if (application.life === 'alive')
      for (let number = 0; number < application.scale; number++) this.#startUnit(number, work);
    if (application.life === 'dying' && this.#units.size === 0) await this.#removeApplication(work.signal);
    else this.#updateWorkload();

    await client.tasks.failUnstartable(this.#tasks(), (unit) => this.#units.has(unit), work.signal);
  }

  /** A pod stays until its unit has run its last hook, and gets a new charm only once that is here. */
  #updateWorkload(): void {
    const { board, application: latest } = this.#config.api;
    const application = latest();
    if (!this.#installer.has(application)) return;
    const scale = Math.max(application.scale, ...[...this.#units.keys()].map((unit) => unitNumber(unit) + 1));
    const wanted = JSON.stringify([application.revision, scale, this.#podSpecs.current()?.stamp]);
    if (wanted === this.#toldWorkload) return;
    this.#toldWorkload = wanted;
    board.update({ observedRevision: application.revision });
    if (!this.#workload) return;
    try {
      const spec = this.#podSpecs.parsed(application);
      board.update({ workload: { state: 'rolling', message: '' } });
      this.#workload.update({ application: { ...application, scale }, spec });
    } catch (error) {
      board.update({ workload: { state: 'failed', message: messageOf(error) } });
    }
  }

  async #removeApplication(signal: AbortSignal): Promise<void> {
    const { api, client } = this.#config;
    if (this.#toldWorkload === 'removed') return;
    if (this.#workload) await unlessAborted(this.#workload.remove(), signal);
    for (const { id, owner } of await client.secrets.list(signal))
      if (applicationOf(owner) === api.home.application) await client.secrets.apply({ remove: id }, signal);
    await this.#podSpecs.delete(signal);
    await client.lease.delete(signal);
    this.#toldWorkload = 'removed';
    api.board.update({ observedRevision: api.application().revision, leader: undefined, removed: true });
    this.#log('info', 'The application has been removed.');
  }

  #startUnit(number: number, work: Scope): void {
    const { conf, api, dataDir, translateError } = this.#config;
    const unit = unitName(conf.application, number);
    if (this.#units.has(unit)) return;
    const pod = this.#pods.get(unit);
    api.board.setUnit(unit, pod ? { pod } : {});
    const host = unitHost(unit, this.#config, {
      changes: this.#changes,
      installer: this.#installer,
      podSpecs: this.#podSpecs,
      remote: this.#remote,
      tasks: this.#tasks,
    });
    const supervisor = new UnitSupervisor({ host, runner: this.#runner, dataDir, translateError });
    const forget = (): void => {
      this.#units.delete(unit);
      this.#remote?.forget(unit);
      api.board.removeUnit(unit);
      this.#log('info', `Removed ${unit}.`);
      this.#changes.ring();
    };
    this.#units.set(unit, { supervisor, done: supervisor.run(work.signal).then(forget, work.abort) });
  }
}
