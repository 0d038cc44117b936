// What a source tree may leave to charmcraft, and would be broken without.
import * as z from 'zod/mini';
import { invalidCharm } from '../../../../shared/node/juju/charm-entries.ts';
import type { CharmYaml } from './charm-yaml.ts';
import type { CharmFiles } from './open-charm.ts';

export const PACK_IT = 'Run `charmcraft pack`, and deploy the .charm file.';

const Source = z.object({
  extensions: z.nullish(z.array(z.string())),
  'charm-libs': z.nullish(z.array(z.object({ lib: z.string(), version: z.string() }))),
});

/** `data-platform.interfaces` at 0.3 is lib/charms/data_platform/v0/interfaces.py. */
function libraryPath({ lib, version }: { lib: string; version: string }): string {
  const [charm, name] = lib.replaceAll('-', '_').split('.');
  return `lib/charms/${charm}/v${version.split('.')[0]}/${name}.py`;
}

export function checkNeedsNoCharmcraft(charmcraft: CharmYaml, files: CharmFiles): void {
  const { extensions, 'charm-libs': libraries } = charmcraft.read(Source);
  if (extensions?.length)
    throw invalidCharm(`The source uses the extension "${extensions[0]}", which only charmcraft can expand.`, PACK_IT);
  const missing = libraries?.map(libraryPath).find((path) => !files.file(path));
  if (missing)
    throw invalidCharm(`The source lacks ${missing}, which "charm-libs" lists.`, 'Run `charmcraft fetch-libs` in it.');
}
