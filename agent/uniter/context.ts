import { randomUUID } from 'node:crypto';
import { cutText } from '../../shared/common/cut-text.ts';
import type { LogLevel } from '../../shared/common/logs.ts';
import type { ApplicationRecord } from '../../shared/common/models/records.ts';
import { hasMoved } from '../relations/addresses.ts';
import { grantingRelations } from '../relations/due.ts';
import type { RelationEvent } from '../relations/relation.ts';
import { RelationSession } from '../relations/session.ts';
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

export type CurrentRelation = Omit<RelationEvent, 'kind'>;

export interface ContextOptions {
  host: UnitHost;
  application: ApplicationRecord;
  data: CharmData;
  isLeader: (signal: AbortSignal) => Promise<boolean>;
  hook?: Hook;
  action?: ActionRun;
  /** The relation, for commands that are run as if in one of its hooks. */
  relation?: CurrentRelation;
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
  /** The relation that commands mean unless they name another. */
  readonly relation: CurrentRelation | undefined;
  readonly signal: AbortSignal;
  readonly data: CharmData;
  podSpec: PodSpecText | undefined;
  /** The last of what the run printed or logged, to show if it fails. */
  readonly tail: string[] = [];
  readonly #isLeader: ContextOptions['isLeader'];
  #secrets: Promise<SecretSession> | undefined;
  #relations: Promise<RelationSession> | undefined;

  constructor({ host, application, data, isLeader, hook, action, relation, signal }: ContextOptions) {
    this.host = host;
    this.application = application;
    this.data = structuredClone(data);
    this.#isLeader = isLeader;
    this.hook = hook;
    this.action = action;
    this.relation = hook?.relation ?? relation;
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
    const relations = grantingRelations(host.relations.lastSeen(), data.relations);
    return (this.#secrets ??= this.isLeader().then((isLeader) =>
      SecretSession.open({
        backend: host.secrets,
        caller: { unit: host.unit, application: application.name, isLeader, relations },
        modelUuid: host.model.uuid,
        consumed: data.consumed,
        now: host.clock.now,
        signal,
      }),
    ));
  }

  relations(): Promise<RelationSession> {
    const { host, data, hook, signal } = this;
    return (this.#relations ??= RelationSession.open({
      store: host.relations,
      unit: host.unit,
      data,
      event: hook?.relation,
      podAddress: host.view().address ?? '',
      serviceAddress: () => host.serviceAddress(signal),
      now: host.clock.now,
      signal,
    }));
  }

  log(level: LogLevel, message: string): void {
    this.host.log(level, message);
    if (level === 'debug') return;
    this.tail.push(
      ...message
        .split('\n')
        .map((line) => cutText(line, TAIL_LINE_LENGTH))
        .slice(-TAIL_LINES),
    );
    this.tail.splice(0, this.tail.length - TAIL_LINES);
  }

  /** Throws if the changes need a leader and the unit no longer is one. */
  async effects(): Promise<Effects | undefined> {
    const { host, hook, podSpec } = this;
    if (hook?.secret) (await this.secrets()).acknowledge(hook);
    if (hook?.relation?.kind === 'broken') (await this.secrets()).leaveRelation(hook.relation.id);
    const moved = this.data.relations.some((relation) => hasMoved(relation, host.view().address));
    const relations = (await (hook?.relation || moved ? this.relations() : this.#relations))?.close() ?? [];
    const session = await this.#secrets;
    const setsApplicationData = relations.some((change) => 'owner' in change && change.owner !== host.unit);
    if (podSpec || setsApplicationData || session?.changesApplicationSecrets()) await this.requireLeader();

    const secrets = session?.changes() ?? [];
    const stored = host.podSpecs?.current();
    if (podSpec && (podSpec.spec !== stored?.spec || podSpec.resources !== stored.resources))
      return {
        secrets,
        relations,
        podSpec: { ...podSpec, stamp: Math.max(host.clock.now(), (stored?.stamp ?? 0) + 1) },
      };
    return secrets.length + relations.length > 0 ? { secrets, relations } : undefined;
  }
}
