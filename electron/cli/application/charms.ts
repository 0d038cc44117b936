// The `slipway app` commands that need no cluster.
import { listExampleBundles, listExampleCharms } from '../../models/charms/examples.ts';
import { readCharm } from '../../models/charms/read-charm.ts';
import type { Invocation } from '../invocation.ts';
import { paragraphs, section, table } from '../terminal/table.ts';

const firstLine = (text: string): string => text.split('\n', 1)[0] ?? '';

function listing<Item>(header: string[], items: Record<string, Item>, cells: (item: Item) => string[]): string {
  return section(
    header,
    Object.entries(items).map(([name, item]) => [name, ...cells(item)]),
  );
}

export async function inspect({ output }: Invocation, path: string): Promise<void> {
  const charm = await readCharm(path);
  const parts = [
    [charm.name, charm.summary].filter(Boolean).join(': '),
    listing(['OPTION', 'TYPE', 'DEFAULT', 'DESCRIPTION'], charm.options, (option) => [
      option.type,
      option.default === undefined ? '-' : JSON.stringify(option.default).slice(0, 40),
      firstLine(option.description),
    ]),
    listing(['CONTAINER', 'RESOURCE', 'STORAGE'], charm.containers, ({ resource, mounts }) => [
      resource,
      mounts.map(({ storage }) => storage).join(', ') || '-',
    ]),
    listing(['ENDPOINT', 'ROLE', 'INTERFACE'], charm.relations, (endpoint) => [endpoint.role, endpoint.interface]),
    listing(['RESOURCE', 'TYPE', 'DEFAULT'], charm.resources, ({ type, upstreamSource = '-' }) => [
      type,
      upstreamSource,
    ]),
    listing(['STORAGE', 'LOCATION', 'SIZE'], charm.storage, ({ location = '-', minimumSize = '-' }) => [
      location,
      minimumSize,
    ]),
    listing(['ACTION', 'PARAMETERS', 'DESCRIPTION'], charm.actions, ({ params, description }) => [
      Object.keys(params).join(', ') || '-',
      firstLine(description),
    ]),
  ];
  output.succeed({ charm }, paragraphs(...parts));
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
