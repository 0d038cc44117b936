import type { Answers } from '../../../../shared/common/answers.ts';
import { InputError } from '../../../../shared/common/errors.ts';
import type { Choice } from '../../../../shared/common/platforms.ts';
import { type Item, itemsCalled, itemsOf, KINDS, type PickedVariable, readInventory } from './inventory.ts';
import { Session, textOf } from './session.ts';

export const GIB = 1024 ** 3;

export function freeGib({ properties }: Item): number {
  return Math.floor(Number(textOf(properties['summary.freeSpace'])) / GIB);
}

function isTemplate({ properties }: Item): boolean {
  return textOf(properties['summary.config.template']) === 'true';
}

/** A name where that is enough, and otherwise a path. */
export function choicesAmong(variable: PickedVariable, items: readonly Item[]): Choice[] {
  const byPath = variable === 'VSPHERE_FOLDER' || variable === 'VSPHERE_RESOURCE_POOL';
  const byName = Map.groupBy(items, ({ name }) => name);
  return items
    .filter((item) => variable !== 'VSPHERE_TEMPLATE' || isTemplate(item))
    .map((item) => {
      const value = byPath || byName.get(item.name)?.length !== 1 ? item.path : item.name;
      return { value, label: value, ...(item.type === 'Datastore' && { detail: `${freeGib(item)} GiB free` }) };
    });
}

function datacenterIn(inventory: readonly Item[], { variables }: Answers): string {
  const all = itemsOf(inventory, KINDS.VSPHERE_DATACENTER, '');
  const [only, another] = itemsCalled(variables.VSPHERE_DATACENTER || '*', all, '');
  if (only && !another) return only.path;
  throw new InputError('datacenter-needed', 'This list depends on the datacenter.', {
    remedy: `Choose one of: ${all.map(({ path }) => path).join(', ')}.`,
  });
}

export async function listChoices(name: string, answers: Answers, signal: AbortSignal): Promise<Choice[]> {
  if (!Object.hasOwn(KINDS, name)) return [];
  const variable = name as PickedVariable;
  await using session = await Session.open(answers, signal);
  const inventory = await readInventory(session, [KINDS[variable]]);
  const datacenter = variable === 'VSPHERE_DATACENTER' ? '' : datacenterIn(inventory, answers);
  return choicesAmong(variable, itemsOf(inventory, KINDS[variable], datacenter));
}
