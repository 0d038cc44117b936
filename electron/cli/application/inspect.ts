// `slipway app inspect`.
import { isBundle } from '../../engine/models/bundles/is-bundle.ts';
import { readCharm } from '../../engine/models/charms/read-charm.ts';
import { unusableFile } from '../../../shared/node/storage/user-files.ts';
import type { Invocation } from '../invocation.ts';
import { firstLine, paragraphs, table } from '../terminal/table.ts';
import { expandExample } from './examples.ts';

function listing<Item>(header: string[], items: Record<string, Item>, cells: (item: Item) => string[]): string {
  return table(
    header,
    Object.entries(items).map(([name, item]) => [name, ...cells(item)]),
  );
}

export async function inspect({ output }: Invocation, given: string): Promise<void> {
  const path = await expandExample(given);
  if (await isBundle(path))
    throw unusableFile(
      path,
      'it is a bundle, not a charm',
      'Inspect each charm that it names. A deploy checks the bundle.',
    );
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
