// vCenter's objects by their inventory paths, found by the rules that the provider finds them by.
import { type Retrieved, type Session, textOf } from './session.ts';

export interface Item extends Retrieved {
  name: string;
  path: string;
}

export interface ItemKind {
  noun: string;
  /** The type to ask for, which takes in its subtypes. */
  type: string;
  is: RegExp;
  properties: readonly string[];
  /** The datacenter's folder that holds them. */
  under: string;
  /** What a relative path starts from, below the datacenter. */
  relativeTo: string;
}

const kind = (noun: string, type: string, under: string, more: Partial<ItemKind> = {}): ItemKind => ({
  noun,
  type,
  under,
  is: new RegExp(`^${type}$`),
  properties: [],
  relativeTo: under,
  ...more,
});

/** By the variable that names one. */
export const KINDS = {
  VSPHERE_DATACENTER: kind('datacenter', 'Datacenter', ''),
  VSPHERE_RESOURCE_POOL: kind('resource pool', 'ResourcePool', '/host'),
  VSPHERE_DATASTORE: kind('datastore', 'Datastore', '/datastore', {
    properties: ['summary.freeSpace', 'summary.accessible'],
  }),
  VSPHERE_FOLDER: kind('VM folder', 'Folder', '/vm', { relativeTo: '' }),
  VSPHERE_TEMPLATE: kind('VM template', 'VirtualMachine', '/vm', {
    properties: ['summary.config.template', 'summary.config.instanceUuid'],
  }),
  VSPHERE_NETWORK: kind('network', 'Network', '/network', { is: /Network$|Portgroup$/ }),
};

export type PickedVariable = keyof typeof KINDS;

const CONTAINERS = ['Folder', 'Datacenter', 'ComputeResource'];

/** Those kinds, and whatever their paths lead through. */
export async function readInventory(session: Session, kinds: readonly ItemKind[]): Promise<Item[]> {
  const basics = ['name', 'parent'];
  const objects = await session.retrieve({
    ...Object.fromEntries(CONTAINERS.map((type) => [type, basics])),
    ...Object.fromEntries(kinds.map(({ type, properties }) => [type, [...basics, ...properties]])),
  });
  const byId = new Map(objects.map((object) => [object.id, object]));
  const pathOf = (id: string): string | undefined => {
    if (id === session.root.id) return '';
    const { name, parent } = byId.get(id)?.properties ?? {};
    const above = parent && pathOf(textOf(parent));
    return above === undefined ? undefined : `${above}/${textOf(name)}`;
  };
  return [...byId.values()]
    .map((object) => ({ ...object, name: textOf(object.properties.name), path: pathOf(object.id) ?? '' }))
    .filter(({ path }) => path)
    .toSorted((one, other) => one.path.localeCompare(other.path));
}

/** `datacenter` is its path, and is empty to list the datacenters themselves. */
export function itemsOf(inventory: readonly Item[], { is, under }: ItemKind, datacenter: string): Item[] {
  return inventory.filter(({ type, path }) => is.test(type) && `${path}/`.startsWith(`${datacenter}${under}/`));
}

function patternOf(glob: string): RegExp {
  const literal = glob.replaceAll(/[$()+.[\\\]^{|}]/g, String.raw`\$&`);
  return new RegExp(`^${literal.replaceAll(/\*+/g, '[^/]*').replaceAll('?', '[^/]')}$`);
}

/** `wanted` is a name, a path or an identifier. Names and paths may hold `*` and `?`. */
export function itemsCalled(wanted: string, items: readonly Item[], base: string): Item[] {
  const identified = items.filter(({ type, id, properties }) =>
    [id, `${type}:${id}`, textOf(properties['summary.config.instanceUuid'])].includes(wanted),
  );
  if (identified.length > 0) return identified;
  const isPath = wanted.includes('/');
  const absolute = wanted.startsWith('/') ? wanted : `${base}/${wanted.replace(/^\.\//, '')}`;
  const pattern = patternOf(isPath ? absolute.replace(/\/+$/, '') : wanted);
  return items.filter(({ name, path }) => pattern.test(isPath ? path : name));
}
