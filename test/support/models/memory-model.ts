// Units with no processes and no cluster, for trying many orders of events quickly.
import { runHookCommand } from '../../../agent/hook-commands/dispatch.ts';
import { afterChange } from '../../../agent/relations/bag.ts';
import { dueRelationHooks, grantingRelations } from '../../../agent/relations/due.ts';
import type { RelationChange } from '../../../agent/relations/relation.ts';
import { secretSchedule } from '../../../agent/secrets/schedule.ts';
import type { Secret, SecretChange, SecretContent } from '../../../agent/secrets/secret.ts';
import { HookContext } from '../../../agent/uniter/context.ts';
import { environmentOf } from '../../../agent/uniter/environment.ts';
import type { Hook } from '../../../agent/uniter/hook.ts';
import type { UnitHost } from '../../../agent/uniter/host.ts';
import { type Circumstances, planStep } from '../../../agent/uniter/plan.ts';
import { afterHook, isLeaving } from '../../../agent/uniter/resolver.ts';
import { newUnitState, type UnitState } from '../../../agent/uniter/unit-state.ts';
import { applicationOf } from '../../../shared/common/models/names.ts';
import type { DataBag, RelationRecord } from '../../../shared/common/models/relations.ts';
import { applicationRecord, charmInfo } from './workloads.ts';

type Run = (script: string) => Promise<string>;

const ENDPOINTS = { ring: 'peer', sql: 'provides', store: 'requires' } as const;
const INFO = charmInfo(
  {},
  {
    endpoints: Object.keys(ENDPOINTS),
    relations: Object.fromEntries(
      Object.entries(ENDPOINTS).map(([name, role]) => [
        name,
        { role, interface: 'sql', optional: false, scope: 'global' },
      ]),
    ),
  },
);

/** A script is hook commands between semicolons. It ends, with the error as its output, at one that fails. */
async function runScript(context: HookContext, script: string) {
  let output = '';
  for (const line of script.split(';')) {
    const [command, ...args] = line.trim().split(/ +/);
    const noInput = () => Promise.reject(new Error('there are no files here'));
    const result = await runHookCommand(context, { command, args, contextId: '', stdin: noInput, readFile: noInput });
    output += result.stdout + result.stderr;
    if (result.code !== 0) return { ok: false, output: output.trimEnd() };
  }
  return { ok: true, output: output.trimEnd() };
}

export class MemoryModel {
  relations: RelationRecord[] = [];
  bags: DataBag[] = [];
  secrets: Secret[] = [];
  leaders = new Set(['db/0', 'web/0']);
  podAddress = '10.0.0.1';
  serviceAddress: string | undefined = '10.96.0.1';
  onHook: (run: Run, env: Record<string, string>) => Promise<void> | void = () => {};
  readonly #units = new Map<string, { state: UnitState; dying: boolean }>();
  readonly #contents = new Map<string, SecretContent>();

  /** Each end is `app:ring`, `app:sql` or `app:store`. */
  relate(...texts: string[]) {
    const ends = texts.map((text) => {
      const [application, endpoint] = text.split(':');
      return { application, endpoint, role: INFO.relations[endpoint].role };
    });
    this.relations.push({ format: 1, id: this.relations.length, interface: 'sql', ends, life: 'alive' });
  }

  has(unit: string) {
    return this.#units.has(unit);
  }

  unitNames() {
    return [...this.#units.keys()].sort();
  }

  addUnit(unit: string) {
    this.#units.set(unit, { state: this.#units.get(unit)?.state ?? newUnitState(''), dying: false });
  }

  removeUnit(unit: string) {
    if (this.has(unit)) this.#units.get(unit)!.dying = true;
  }

  /** As an action would. */
  async run(unit: string, script: string) {
    const context = this.#context(unit);
    const { ok, output } = await runScript(context, script);
    if (ok) await this.#commit(context);
    return output;
  }

  /** Takes the unit's next step. Tells which hook that was, '' if it was none, and `undefined` at rest. */
  async step(name: string) {
    const unit = this.#units.get(name);
    if (!unit) return undefined;
    const now = this.#circumstances(name);
    const step = planStep(unit.state, now);
    if (step.kind === 'rest') return undefined;
    if (step.kind === 'leave') this.#units.delete(name);
    if (step.kind === 'note') unit.state = { ...unit.state, ...step.change };
    if (step.kind === 'readdress') await this.#commit(this.#context(name));
    if (step.kind !== 'hook') return '';

    const context = this.#context(name, step.hook);
    const env = await environmentOf(context);
    await this.onHook(async (script) => (await runScript(context, script)).output, env);
    await this.#commit(context);
    unit.state = afterHook(unit.state, step.hook, now);
    return [step.hook.name, env.JUJU_REMOTE_UNIT, env.JUJU_SECRET_LABEL].filter(Boolean).join(' ');
  }

  /** Lets units take turns until all rest. Tells which hooks each ran. */
  async settle(names = this.unitNames()) {
    const hooks: Record<string, string[]> = {};
    for (let busy = true; busy;) {
      busy = false;
      for (const name of names) {
        const hook = await this.step(name);
        busy ||= hook !== undefined;
        if (hook) (hooks[name] ??= []).push(hook);
      }
    }
    return hooks;
  }

  #circumstances(unit: string): Circumstances {
    const { state, dying } = this.#units.get(unit)!;
    const { relations: memberships, consumed } = state.data;
    const application = applicationRecord(applicationOf(unit), INFO);
    const isLeader = this.leaders.has(unit);
    const caller = { unit, application: application.name, isLeader, relations: grantingRelations(this, memberships) };
    return {
      ...{ unit, application, dying, isLeader, address: this.podAddress, charmReady: true },
      ...{ task: undefined, retryIsDue: false, updateStatusIsDue: false },
      secretHooks: secretSchedule(this.secrets, caller, (id) => consumed[id]?.seen ?? 0).map(({ hook }) => hook),
      relationHooks: dueRelationHooks(this, { unit, application, leaving: isLeaving(state, dying), memberships }),
    };
  }

  #context(unit: string, hook?: Hook) {
    const host = {
      unit,
      model: { name: 'shop', uuid: 'model' },
      // A clock that stands still is the worst for stamps.
      clock: { now: () => 1000 },
      view: () => ({ address: this.podAddress }),
      serviceAddress: async () => this.serviceAddress,
      relations: { lastSeen: () => this, read: async () => ({ relations: this.relations, bags: this.bags }) },
      secrets: {
        list: async () => this.secrets,
        content: async (id: string, revision: number) => this.#contents.get(`${id} ${revision}`),
      },
    } as unknown as UnitHost;
    return new HookContext({
      host,
      application: applicationRecord(applicationOf(unit), INFO),
      data: this.#units.get(unit)!.state.data,
      isLeader: async () => this.leaders.has(unit),
      hook,
      signal: new AbortController().signal,
    });
  }

  async #commit(context: HookContext) {
    const effects = await context.effects();
    const unit = this.#units.get(context.host.unit)!;
    unit.state = { ...unit.state, data: context.data };
    for (const change of effects?.secrets ?? []) this.#changeSecret(change);
    for (const change of effects?.relations ?? []) this.#changeBag(change);
  }

  #changeSecret(change: SecretChange) {
    const id = 'write' in change ? change.write.id : 'track' in change ? change.track : change.remove;
    const before = this.secrets.find((secret) => secret.id === id);
    if ('track' in change && change.revision) before!.consumers[change.unit] = change.revision;
    else if ('track' in change) delete before!.consumers[change.unit];
    else this.secrets = this.secrets.filter((secret) => secret !== before);
    if (!('write' in change)) return;
    this.secrets.push({ ...change.write, consumers: before?.consumers ?? {} });
    if (change.newContent) this.#contents.set(`${id} ${change.write.lastRevision}`, change.newContent);
  }

  #changeBag(change: RelationChange) {
    const [relation, owner] = 'leave' in change ? [change.leave, change.unit] : [change.relation, change.owner];
    const before = this.bags.find((bag) => bag.relation === relation && bag.owner === owner);
    const after =
      'leave' in change ? { ...before!, left: true, version: before!.version + 1 } : afterChange(before, change);
    if (after) this.bags = [...this.bags.filter((bag) => bag !== before), after];
  }
}
