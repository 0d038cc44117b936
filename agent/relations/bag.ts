// A change to a data bag: how it is made from what a hook set, and how it is applied.
import { RECORD_FORMAT } from '../../shared/common/models/records.ts';
import type { DataBag } from '../../shared/common/models/relations.ts';
import type { BagChange } from './relation.ts';

export type Values = Map<string, string>;

export function setValue(values: Values, key: string, value: string): void {
  if (value === '') values.delete(key);
  else values.set(key, value);
}

export function changedKeys(before: Values, after: Values): BagChange['keys'] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((key) => ({ key, before: before.get(key) ?? '', value: after.get(key) ?? '' }))
    .filter((one) => one.before !== one.value);
}

/**
 * `undefined` if the change is applied already. A leader's commit can be delivered after those of the next leader, if
 * its pod died in between. It then sets only the keys that have not been changed since.
 */
export function afterChange(stored: DataBag | undefined, change: BagChange): DataBag | undefined {
  const { relation, owner, writer, stamp, enters, keys } = change;
  if (stored && stamp <= (stored.writers[writer] ?? 0)) return undefined;
  const kept = enters ? undefined : stored;
  const isLate = kept !== undefined && stamp <= kept.version;
  const values = new Map(kept?.values);
  for (const { key, before, value } of keys)
    if (!isLate || (values.get(key) ?? '') === before) setValue(values, key, value);
  const version = Math.max(stamp, (stored?.version ?? 0) + 1);
  return {
    format: RECORD_FORMAT,
    relation,
    owner,
    version,
    writers: { ...kept?.writers, [writer]: stamp },
    entered: kept?.entered ?? version,
    left: kept?.left ?? false,
    values: [...values],
  };
}
