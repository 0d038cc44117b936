// Which secret hook a unit owes, and when the next one falls due.
import type { Hook } from '../uniter/hook.ts';
import { type Caller, isOwner, mayRead, newestOf, type RotatePolicy, type Secret } from './secret.ts';

/** For a rotation that made no new revision, and an expired revision that is still there. */
export const REPEAT_MS = 5 * 60_000;

const HOURS: Partial<Record<RotatePolicy, number>> = { hourly: 1, daily: 24, weekly: 7 * 24 };
const MONTHS: Partial<Record<RotatePolicy, number>> = { monthly: 1, quarterly: 3, yearly: 12 };

export function nextRotation(policy: RotatePolicy, from: number): number | undefined {
  const hours = HOURS[policy];
  if (hours) return from + hours * 3_600_000;
  const months = MONTHS[policy];
  if (!months) return undefined;
  const date = new Date(from);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months);
  if (date.getUTCDate() !== day) date.setUTCDate(0); // 31 January is followed by the last of February
  return date.getTime();
}

export interface ScheduledHook {
  hook: Hook;
  dueAt: number;
}

/** Earliest first. `seen` is the newest revision of each consumed secret that the unit knows of. */
export function secretSchedule(secrets: Secret[], caller: Caller, seen: (id: string) => number): ScheduledHook[] {
  const schedule: ScheduledHook[] = [];
  for (const secret of secrets) {
    const add = (name: string, dueAt: number | undefined, revision?: number): void => {
      if (dueAt !== undefined) schedule.push({ hook: { name, secret: { id: secret.id, revision } }, dueAt });
    };
    const newest = newestOf(secret);
    if (!isOwner(secret, caller)) {
      const tracked = mayRead(secret, caller) ? secret.consumers[caller.unit] : undefined;
      if (tracked !== undefined && newest > Math.max(tracked, seen(secret.id))) add('secret-changed', 0);
      continue;
    }
    add('secret-rotate', secret.rotateAt);
    const tracked = Object.entries(secret.consumers).flatMap(([unit, at]) =>
      unit !== caller.unit && mayRead(secret, { ...caller, unit }) ? [at] : [],
    );
    for (const { revision, expiresAt, remindAt, retired } of secret.revisions) {
      add('secret-expired', remindAt ?? expiresAt, revision);
      if (revision < newest && !retired && !tracked.includes(revision)) add('secret-remove', 0, revision);
    }
  }
  return schedule.sort((a, b) => a.dueAt - b.dueAt);
}
