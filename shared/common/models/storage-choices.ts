// What a user may choose for a charm's storage.
import { InputError } from '../errors.ts';
import { suggestion } from '../suggestion.ts';
import type { CharmInfo } from './charm.ts';
import { ownValue } from '../maps.ts';
import type { ApplicationRecord } from './records.ts';

export type StorageChoices = ApplicationRecord['storage'];
export type StorageChoice = StorageChoices[string];

/** Every pod mounts all of a storage's volumes, and a node can attach only so many. */
const MAX_VOLUMES = 32;
const UNITS = 'MGTPE';
const SIZE = /^(\d{1,9}(?:\.\d{1,6})?) ?([MGTPE])(?:i?B?)$/i;
const CLASS_NAME = /^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/;
/** Juju's name for the cluster's default class. */
const DEFAULT_POOL = 'kubernetes';

function refusal(message: string, remedy: string): InputError {
  return new InputError('invalid-storage', message, { remedy });
}

/** As a Kubernetes quantity. Juju reads `10G`, `10GB` and `10GiB` all as binary units. */
function quantityIn(size: string): string | undefined {
  const [, amount, unit = ''] = SIZE.exec(size) ?? [];
  return Number(amount) > 0 ? `${Number(amount)}${unit.toUpperCase()}i` : undefined;
}

/** A charm's `minimum-size` may be a bare number of MiB. */
function mebibytesIn(size: string): number {
  const [, amount = size, unit = 'M'] = SIZE.exec(size) ?? [];
  return Number(amount) * 1024 ** UNITS.indexOf(unit.toUpperCase());
}

/** Juju's directive: a class, a size and a count, each optional and in any order, such as `fast,10G,2`. */
export function parseStorage(text: string): StorageChoice {
  const choice: StorageChoice = {};
  const seen = new Set<string>();
  for (const part of text.split(',').map((one) => one.trim())) {
    const size = quantityIn(part);
    const isCount = /^\d{1,9}$/.test(part);
    const field = size ? 'size' : isCount ? 'count' : 'storageClass';
    if (seen.has(field) || (field === 'storageClass' && !(CLASS_NAME.test(part) && /^[a-z]/.test(part))))
      throw refusal(
        `${JSON.stringify(text.slice(0, 100))} does not describe storage.`,
        'Give a size, a StorageClass, a count, or one of each with commas between: 10G, or fast,10G,2.',
      );
    seen.add(field);
    if (size) choice.size = size;
    else if (isCount) choice.count = Number(part);
    else if (part !== DEFAULT_POOL) choice.storageClass = part;
  }
  return choice;
}

/** What `parseStorage` reads back. */
export function formatStorage({ storageClass, size, count }: StorageChoice): string {
  return [storageClass, size?.replace(/i$/, ''), count].filter((part) => part !== undefined).join(',') || DEFAULT_POOL;
}

function checked(name: string, declared: CharmInfo['storage'][string], choice: StorageChoice): StorageChoice {
  const { minimumSize, multiple = { min: 1, max: 1 } } = declared;
  const { storageClass, count } = choice;
  const size = choice.size === undefined ? undefined : quantityIn(choice.size);
  if (choice.size !== undefined && !size)
    throw refusal(`${JSON.stringify(choice.size.slice(0, 40))} is not a size for "${name}".`, 'Give one such as 10G.');
  if (size && minimumSize && mebibytesIn(size) < mebibytesIn(minimumSize))
    throw refusal(`The charm needs at least ${minimumSize} for its storage "${name}".`, 'Give that size or more.');
  if (storageClass !== undefined && !CLASS_NAME.test(storageClass))
    throw refusal(
      `${JSON.stringify(storageClass.slice(0, 60))} is not the name of a StorageClass.`,
      '`kubectl get storageclass` lists them.',
    );
  const most = Math.min(multiple.max ?? MAX_VOLUMES, MAX_VOLUMES);
  if (count !== undefined && !(Number.isInteger(count) && count >= multiple.min && count <= most))
    throw refusal(
      `A unit cannot have ${count} volumes of the storage "${name}".`,
      most === multiple.min ? `It takes exactly ${most}.` : `Give a count from ${multiple.min} to ${most}.`,
    );
  return { size, storageClass, count };
}

/** The choices as a record holds them. Throws if the charm cannot have them. */
export function chooseStorage({ storage }: CharmInfo, given: StorageChoices): StorageChoices {
  const known = Object.keys(storage);
  return Object.fromEntries(
    Object.entries(given).map(([name, choice]) => {
      const declared = ownValue(storage, name);
      if (declared) return [name, checked(name, declared, choice)];
      throw refusal(
        `The charm has no storage ${JSON.stringify(name)}.${suggestion(name, known)}`,
        known.length > 0 ? `It has: ${known.join(', ')}.` : 'It has no storage at all.',
      );
    }),
  );
}
