import { deleteRecord, listRecords, updateRecord, watchRecords, writeRecord } from '../../shared/node/juju/records.ts';
import { retryTransient } from '../../shared/node/kube/retry.ts';
import { pause, unlessAborted } from '../../shared/node/async/wait.ts';
import { messageOf } from '../../shared/common/errors.ts';
import { unitNumber } from '../../shared/common/models/names.ts';
import {
  type ApplicationStatusRecord,
  type HookRun,
  RECORD_FORMAT,
  RECORDS,
  type UnitStatusRecord,
  type WorkloadStatus,
} from '../../shared/common/models/records.ts';
import { runningVersion } from '../common/version.ts';
import { Bell } from '../engine/bell.ts';
import type { Clock } from '../engine/clock.ts';
import type { Log, StatusBoard } from '../uniter/host.ts';
import type { Home } from './home.ts';

const KEPT = { runs: 50, logTails: 5 };
const GATHER_MS = 30;
const RETRY_MS = 1000;

type Facts = Pick<
  ApplicationStatusRecord,
  'observedRevision' | 'charmStatus' | 'workloadVersion' | 'leader' | 'workload' | 'engine' | 'removed'
>;

/** The agent's own status. It hides the charm's status or, in a sidecar pod, what the unit is doing. */
export interface Notice {
  status: 'maintenance' | 'error';
  message: string;
  /** The revision of the application that the notice is about. */
  revision?: number;
}

/** The most severe status first. */
const SEVERITY: WorkloadStatus['status'][] = ['error', 'blocked', 'maintenance', 'waiting', 'active'];

/** For the process of one unit, which shares the records with the other units' processes. */
export interface Share {
  unit: string;
  /** Runs on the leader before it publishes the application's record. */
  beforeApplication: (units: UnitStatusRecord[], signal: AbortSignal) => Promise<void>;
}

/** The status records of an application and its units. They are also what a new pod starts from. */
export class KubernetesStatusBoard implements StatusBoard {
  readonly #home: Home;
  readonly #clock: Clock;
  readonly #share: Share | undefined;
  readonly #units = new Map<string, UnitStatusRecord>();
  /** By unit, or the application's name. */
  readonly #published = new Map<string, string>();
  readonly #changes = new Bell();
  readonly #agentVersion = runningVersion();
  readonly #openedAt: number;
  #facts: Facts = {
    observedRevision: 0,
    workloadVersion: '',
    workload: { state: 'none', message: '' },
    engine: [],
    removed: false,
  };
  #notice: (Notice & { since: number }) | undefined;
  #publishing: Promise<void> = Promise.resolve();
  #mayCreate = true;
  /** By `Clock.elapsed`. */
  #leadsUntil = -Infinity;

  static async open(home: Home, clock: Clock, signal: AbortSignal, share?: Share): Promise<KubernetesStatusBoard> {
    const board = new KubernetesStatusBoard(home, clock, share);
    const { kube, namespace, application } = home;
    const [[stored], units] = await Promise.all([
      listRecords(kube, { namespace, application, type: 'application-status' }, signal),
      listRecords(kube, { namespace, application, type: 'unit-status' }, signal),
    ]);
    if (stored && !share) {
      const { observedRevision, charmStatus, workloadVersion, leader, workload, removed } = stored;
      board.update({ observedRevision, charmStatus, workloadVersion, leader, workload, removed });
    }
    for (const unit of units) {
      board.#units.set(unit.name, unit);
      if (board.#isOwn(unit.name)) board.#published.set(unit.name, JSON.stringify(unit));
    }
    return board;
  }

  private constructor(home: Home, clock: Clock, share: Share | undefined) {
    this.#home = home;
    this.#share = share;
    this.#clock = clock;
    this.#openedAt = clock.now();
  }

  /** Publishes every change until `signal` aborts. After that `flush` still works, but brings back nothing deleted. */
  async run(log: Log, signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => (this.#mayCreate = false));
    if (this.#share) this.#watchOtherUnits(log, signal);
    for (;;) {
      const seen = this.#changes.rings;
      try {
        await this.flush(signal);
        await this.#changes.wait(seen, signal);
        await pause(GATHER_MS, signal);
      } catch (error) {
        signal.throwIfAborted();
        log('warn', `Cannot publish the status: ${messageOf(error)}`);
        await pause(RETRY_MS, signal);
      }
    }
  }

  /** Makes a unit's process the one that publishes the application's record, for as long as its lease lasts. */
  async lead(until: number, signal: AbortSignal): Promise<void> {
    if (!this.#leads()) {
      const { kube, namespace, application } = this.#home;
      const query = { namespace, application, type: 'application-status' } as const;
      const [stored] = await retryTransient(() => listRecords(kube, query, signal), signal);
      this.#published.delete(application);
      const workloadVersion = this.#facts.workloadVersion || (stored?.workloadVersion ?? '');
      this.update({ charmStatus: stored?.charmStatus, workloadVersion });
    }
    this.#leadsUntil = until;
    this.update({ leader: this.#share?.unit });
  }

  /** Publishes that there is no leader, if this unit's lease still lasts. */
  async resign(signal: AbortSignal): Promise<void> {
    this.update({ leader: undefined });
    if (this.#leads()) await this.flush(signal);
    this.#leadsUntil = -Infinity;
  }

  unit(name: string): UnitStatusRecord {
    return (
      this.#units.get(name) ?? {
        format: RECORD_FORMAT,
        name,
        observedRevision: 0,
        agent: { state: 'allocating', message: '' },
        workload: { status: 'unknown', message: '', since: this.#clock.now() },
        ports: [],
        history: [],
      }
    );
  }

  units(): UnitStatusRecord[] {
    return [...this.#units.values()].sort((a, b) => unitNumber(a.name) - unitNumber(b.name));
  }

  setUnit(name: string, change: Partial<UnitStatusRecord>): void {
    this.#units.set(name, { ...this.unit(name), ...change });
    this.#changes.ring();
  }

  removeUnit(name: string): void {
    this.#units.delete(name);
    this.#changes.ring();
  }

  addRun(name: string, run: HookRun): void {
    const runs = [...this.unit(name).history, run].slice(-KEPT.runs);
    const keepTail = runs.filter(({ logTail }) => logTail).slice(-KEPT.logTails);
    this.setUnit(name, { history: runs.map((one) => (keepTail.includes(one) ? one : { ...one, logTail: undefined })) });
  }

  application(): WorkloadStatus {
    return this.#facts.charmStatus ?? { status: 'unknown', message: '', since: this.#openedAt };
  }

  setApplication(charmStatus: WorkloadStatus): void {
    this.update({ charmStatus });
  }

  setWorkloadVersion(workloadVersion: string): void {
    this.update({ workloadVersion });
  }

  setNotice(notice: Notice | undefined): void {
    this.#notice = notice && { ...notice, since: this.#clock.now() };
    this.#changes.ring();
  }

  /** What is published as `observedRevision` is held back until every unit has reached it too. */
  update(facts: Partial<Facts>): void {
    this.#facts = { ...this.#facts, ...facts };
    this.#changes.ring();
  }

  flush(signal: AbortSignal): Promise<void> {
    const flushed = this.#publishing.then(() => retryTransient(() => this.#publish(signal), signal));
    this.#publishing = flushed.catch(() => undefined);
    return unlessAborted(flushed, signal);
  }

  #isOwn(unit: string): boolean {
    return !this.#share || this.#share.unit === unit;
  }

  #leads(): boolean {
    return !this.#share || this.#clock.elapsed() < this.#leadsUntil;
  }

  #watchOtherUnits(log: Log, signal: AbortSignal): void {
    const { kube, namespace, application } = this.#home;
    const onProblem = (problem: string): void => log('warn', `Cannot follow the other units: ${problem}`);
    const follow = (units: UnitStatusRecord[]): void => {
      for (const name of this.#units.keys()) if (!this.#isOwn(name)) this.#units.delete(name);
      for (const unit of units) if (!this.#isOwn(unit.name)) this.#units.set(unit.name, unit);
      if (this.#leads()) this.#changes.ring();
    };
    watchRecords(kube, { namespace, application, type: 'unit-status', onProblem }, follow, signal);
  }

  #unitRecord(unit: UnitStatusRecord): UnitStatusRecord {
    if (!this.#share || !this.#notice) return unit;
    const { status, message, revision = unit.observedRevision } = this.#notice;
    const state = status === 'error' ? status : 'allocating';
    return { ...unit, observedRevision: revision, agent: { state, message } };
  }

  /** The application's status when its charm sets none. Sidecar charms expect it to follow from the units' statuses. */
  #impliedStatus(): WorkloadStatus {
    if (!this.#share) return { status: 'active', message: '', since: this.#openedAt };
    const statuses = this.units().map(({ workload }) => workload);
    return SEVERITY.flatMap((level) => statuses.filter(({ status }) => status === level))[0] ?? this.application();
  }

  #applicationRecord(): ApplicationStatusRecord {
    const { observedRevision, charmStatus } = this.#facts;
    const notice = this.#share ? undefined : this.#notice;
    const reached = Math.min(observedRevision, ...this.units().map((unit) => unit.observedRevision));
    return {
      ...this.#facts,
      format: RECORD_FORMAT,
      name: this.#home.application,
      agentVersion: this.#agentVersion,
      observedRevision: notice?.revision ?? reached,
      status: notice
        ? { status: notice.status, message: notice.message, since: notice.since }
        : (charmStatus ?? this.#impliedStatus()),
    };
  }

  /** The application goes last, so that whoever sees its revision has seen the units that reached it. */
  async #publish(signal: AbortSignal): Promise<void> {
    const { kube, namespace, application } = this.#home;
    const [units, record, led] = [this.units(), this.#applicationRecord(), this.#leads()];
    const nameOf = (unit: string): string => RECORDS['unit-status'].name(application, unitNumber(unit));
    for (const unit of units)
      if (this.#isOwn(unit.name)) await this.#write('unit-status', nameOf(unit.name), this.#unitRecord(unit), signal);
    for (const name of this.#published.keys()) {
      if (name === application || units.some((unit) => unit.name === name)) continue;
      await deleteRecord(kube, { namespace, type: 'unit-status', name: nameOf(name) }, signal);
      this.#published.delete(name);
    }
    if (!led || !this.#leads()) return;
    await this.#share?.beforeApplication(units, signal);
    await this.#write('application-status', RECORDS['application-status'].name(application), record, signal);
    if (record.removed) this.#mayCreate = false;
  }

  async #write(
    type: 'unit-status' | 'application-status',
    name: string,
    record: UnitStatusRecord | ApplicationStatusRecord,
    signal: AbortSignal,
  ): Promise<void> {
    const { kube, namespace } = this.#home;
    const text = JSON.stringify(record);
    if (this.#published.get(record.name) === text) return;
    this.#published.set(record.name, ''); // a write that fails may have arrived all the same
    if (this.#mayCreate) await writeRecord(kube, namespace, type, record, signal);
    else await updateRecord(kube, { namespace, type, name }, () => record, signal);
    this.#published.set(record.name, text);
  }
}
