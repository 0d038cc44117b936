import { randomUUID } from 'node:crypto';
import type { LogLevel } from '../../shared/logs.ts';
import type { ApplicationRecord } from '../../shared/models/records.ts';
import { SecretSession } from '../secrets/session.ts';
import type { Hook } from './hook.ts';
import type { UnitHost } from './host.ts';
import type { CharmData, Effects, PodSpecText } from './unit-state.ts';

const TAIL_LINES = 30;
const TAIL_LINE_LENGTH = 500;

export interface ActionRun {
  id: string;
  name: string;
  params: Record<string, unknown>;
  results: Record<string, unknown>;
  failure?: string;
  onLog: (message: string) => void;
}

export interface ContextOptions {
  host: UnitHost;
  application: ApplicationRecord;
  data: CharmData;
  isLeader: (signal: AbortSignal) => Promise<boolean>;
  hook?: Hook;
  action?: ActionRun;
  /** Aborts when the run is over. */
  signal: AbortSignal;
}

/** What the hook commands of one run read and change. Dropping it drops the changes. */
export class HookContext {
  readonly id = randomUUID();
  readonly host: UnitHost;
  readonly application: ApplicationRecord;
  readonly hook: Hook | undefined;
  readonly action: ActionRun | undefined;
  readonly signal: AbortSignal;
  readonly data: CharmData;
  podSpec: PodSpecText | undefined;
  /** The last of what it printed or logged, to show if it fails. */
  readonly tail: string[] = [];
  readonly #isLeader: ContextOptions['isLeader'];
  #secrets: Promise<SecretSession> | undefined;

  constructor({ host, application, data, isLeader, hook, action, signal }: ContextOptions) {
    this.host = host;
    this.application = application;
    this.data = structuredClone(data);
    this.#isLeader = isLeader;
    this.hook = hook;
    this.action = action;
    this.signal = signal;
  }

  isLeader(): Promise<boolean> {
    return this.#isLeader(this.signal);
  }

  async requireLeader(): Promise<void> {
    if (!(await this.isLeader())) throw new Error('permission denied: this unit is not the leader');
  }

  secrets(): Promise<SecretSession> {
    const { host, application, data, signal } = this;
    return (this.#secrets ??= this.isLeader().then((isLeader) =>
      SecretSession.open({
        backend: host.secrets,
        caller: { unit: host.unit, application: application.name, isLeader },
        modelUuid: host.model.uuid,
        consumed: data.consumed,
        now: host.clock.now,
        signal,
      }),
    ));
  }

  log(level: LogLevel, message: string): void {
    this.host.log(level, message);
    if (level === 'debug') return;
    this.tail.push(
      ...message
        .split('\n')
        .map((line) => line.slice(0, TAIL_LINE_LENGTH))
        .slice(-TAIL_LINES),
    );
    this.tail.splice(0, this.tail.length - TAIL_LINES);
  }

  /** Throws if they need a leader and the unit no longer is one. */
  async effects(): Promise<Effects | undefined> {
    const { host, hook, podSpec } = this;
    if (hook?.secret) (await this.secrets()).acknowledge(hook);
    const session = await this.#secrets;
    if (podSpec || session?.changesApplicationSecrets()) await this.requireLeader();

    const secrets = session?.changes() ?? [];
    const stored = host.podSpecs?.current();
    if (podSpec && (podSpec.spec !== stored?.spec || podSpec.resources !== stored.resources))
      return { secrets, podSpec: { ...podSpec, stamp: Math.max(host.clock.now(), (stored?.stamp ?? 0) + 1) } };
    return secrets.length > 0 ? { secrets } : undefined;
  }
}
