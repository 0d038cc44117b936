// The units and relations that an application is meant to have, whether or not they are there yet.
import { applicationOf, unitName } from '../../shared/common/models/names.ts';
import type { ApplicationRecord, UnitStatusRecord } from '../../shared/common/models/records.ts';
import { endOf, isPeer, remoteOf } from '../../shared/common/models/relations.ts';
import type { HookContext } from '../uniter/context.ts';
import type { HookCommand } from './command.ts';

type Goals = Record<string, { status: string; since: string }>;

const timeText = (time: number): string => new Date(time).toISOString().replace(/T(.*)\.\d+/, ' $1');

function unitGoals({ name, life, scale }: ApplicationRecord, statuses: UnitStatusRecord[], now: number): Goals {
  const planned = Array.from({ length: life === 'alive' ? scale : 0 }, (_, number) => unitName(name, number));
  const existing = new Map(
    statuses.filter((unit) => applicationOf(unit.name) === name).map((unit) => [unit.name, unit.workload]),
  );
  const goals = [...new Set([...planned, ...existing.keys()])].map((unit) => {
    const { status = 'unknown', since = now } = existing.get(unit) ?? {};
    const goal = planned.includes(unit) ? status.replace('unknown', 'waiting') : 'dying';
    return [unit, { status: goal, since: timeText(since) }] as const;
  });
  return Object.fromEntries(goals);
}

async function goalState({ application, host, data, signal }: HookContext): Promise<object> {
  const now = host.clock.now();
  const { applications, units } = await host.relations.goals(signal);
  const relations = new Map<string, Goals>();
  for (const relation of host.relations.lastSeen().relations) {
    const endpoint = endOf(relation, application.name)?.endpoint;
    const remote = applications.find(({ name }) => name === remoteOf(relation, application.name));
    if (!endpoint || !remote || isPeer(relation)) continue;
    const entered = data.relations.some(({ id }) => id === relation.id);
    const status = relation.life === 'dying' ? 'broken' : entered ? 'joined' : 'joining';
    relations.set(endpoint, {
      ...relations.get(endpoint),
      [remote.name]: { status, since: timeText(now) },
      ...unitGoals(remote, units, now),
    });
  }
  // What this process knows of its own units is newer than what it has published.
  return {
    units: unitGoals(application, [...units, ...host.statuses.units()], now),
    relations: Object.fromEntries(relations),
  };
}

export const GOAL_STATE_COMMANDS = {
  'goal-state': { usage: '', takes: [0, 0], run: ({ context }) => goalState(context) },
} satisfies Record<string, HookCommand>;
