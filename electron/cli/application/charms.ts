// The `slipway app` commands that need no cluster.
import { listExampleBundles, listExampleCharms } from '../../models/charms/examples.ts';
import { readCharm } from '../../models/charms/read-charm.ts';
import type { Invocation } from '../invocation.ts';
import { printable } from '../output.ts';
import { table } from '../terminal/table.ts';

const firstLine = (text: string): string => text.split('\n', 1)[0] ?? '';

function section<Item>(heading: string[], items: Record<string, Item>, cells: (item: Item) => string[]): string[] {
  const rows = Object.entries(items).map(([name, item]) => [name, ...cells(item)]);
  return rows.length > 0 ? [table([heading, ...rows])] : [];
}

export async function inspect({ output }: Invocation, path: string): Promise<void> {
  const charm = await readCharm(path);
  const parts = [
    [charm.name, charm.summary].filter(Boolean).join(': '),
    ...section(['OPTION', 'TYPE', 'DEFAULT', 'DESCRIPTION'], charm.options, (option) => [
      option.type,
      option.default === undefined ? '-' : JSON.stringify(option.default).slice(0, 40),
      firstLine(option.description),
    ]),
    ...section(['CONTAINER', 'RESOURCE', 'STORAGE'], charm.containers, ({ resource, mounts }) => [
      resource,
      mounts.map(({ storage }) => storage).join(', ') || '-',
    ]),
    ...section(['ENDPOINT', 'ROLE', 'INTERFACE'], charm.relations, (endpoint) => [endpoint.role, endpoint.interface]),
    ...section(['RESOURCE', 'TYPE', 'DEFAULT'], charm.resources, ({ type, upstreamSource = '-' }) => [
      type,
      upstreamSource,
    ]),
    ...section(['STORAGE', 'LOCATION', 'SIZE'], charm.storage, ({ location = '-', minimumSize = '-' }) => [
      location,
      minimumSize,
    ]),
    ...section(['ACTION', 'PARAMETERS', 'DESCRIPTION'], charm.actions, ({ params, description }) => [
      Object.keys(params).join(', ') || '-',
      firstLine(description),
    ]),
  ];
  output.succeed({ charm }, printable(parts.join('\n\n')));
}

export async function examples({ output }: Invocation): Promise<void> {
  const charms = (await listExampleCharms()).map(({ path, info: { name, summary } }) => ({ name, summary, path }));
  const bundles = (await listExampleBundles()).map(({ name, description, path }) => ({
    name,
    summary: firstLine(description),
    path,
  }));
  const rows = [...charms, ...bundles].map(({ name, summary, path }) => [name, summary, path]);
  output.succeed({ charms, bundles }, table([['NAME', 'SUMMARY', 'PATH'], ...rows]));
}
