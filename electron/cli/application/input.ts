// What `slipway app` reads from its arguments, and from the files that they name.
import * as z from 'zod/mini';
import { InputError } from '../../../shared/common/errors.ts';
import { parseStorage, type StorageChoices } from '../../../shared/common/models/storage-choices.ts';
import { CharmYaml, MAX_YAML_BYTES, valueAt } from '../../engine/models/charms/charm-yaml.ts';
import { readUserText } from '../../../shared/node/storage/user-files.ts';
import { parsePairs } from '../grammar/pairs.ts';

async function readYaml(path: string): Promise<CharmYaml> {
  const refuse = (why: string): InputError =>
    new InputError('invalid-config', why, { remedy: 'Correct the file and try again. Nothing was changed.' });
  return new CharmYaml(path, await readUserText(path, 'a YAML file', MAX_YAML_BYTES), refuse);
}

/** The file holds `option: value` lines, at the top or, as Juju has them, under the application's name. */
export async function configFrom(
  file: string | undefined,
  given: Record<string, string>,
  application: () => Promise<string>,
): Promise<Record<string, string>> {
  if (file === undefined) return given;
  const yaml = await readYaml(file);
  if (yaml.written === null) throw yaml.refusal([], 'sets no options');
  const name = await application();
  const inner = valueAt(yaml.written, [name]);
  const path = typeof inner === 'object' && inner !== null ? [name] : [];
  return { ...yaml.read(z.record(z.string(), z.string()), path), ...given };
}

export function storageFrom(pairs: readonly string[] | undefined): StorageChoices {
  return Object.fromEntries(
    Object.entries(parsePairs('--storage', pairs)).map(([name, text]) => [name, parseStorage(text)]),
  );
}
