// What `slipway app` reads from its arguments, and from the files that they name.
import * as z from 'zod/mini';
import { InputError } from '../../../shared/errors.ts';
import { parseStorage, type StorageChoices } from '../../../shared/models/storage-choices.ts';
import { CharmYaml, MAX_YAML_BYTES, valueAt } from '../../models/charms/charm-yaml.ts';
import { readUserText } from '../../storage/user-files.ts';

/** Splits each at its first `=`. A later value replaces an earlier one. */
export function parsePairs(pairs: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const at = pair.indexOf('=');
      if (at > 0) return [pair.slice(0, at), pair.slice(at + 1)];
      throw new InputError('usage', `${JSON.stringify(pair.slice(0, 60))} is not of the form KEY=VALUE.`, {
        remedy: 'Put no space around the "=", and put a value that has spaces in quotes.',
      });
    }),
  );
}

async function readYaml(path: string): Promise<CharmYaml> {
  const refuse = (why: string): InputError =>
    new InputError('invalid-config', why, { remedy: 'Correct the file and try again. Nothing was changed.' });
  return new CharmYaml(path, await readUserText(path, 'a YAML file', MAX_YAML_BYTES), refuse);
}

/** The file holds `option: value` lines, at the top or, as Juju has them, under the application's name. */
export async function configFrom(
  file: string | undefined,
  pairs: readonly string[] | undefined,
  application: () => Promise<string>,
): Promise<Record<string, string>> {
  const given = parsePairs(pairs);
  if (file === undefined) return given;
  const yaml = await readYaml(file);
  if (yaml.written === null) throw yaml.refusal([], 'sets no options');
  const name = await application();
  const inner = valueAt(yaml.written, [name]);
  const path = typeof inner === 'object' && inner !== null ? [name] : [];
  return { ...yaml.read(z.record(z.string(), z.string()), path), ...given };
}

export function storageFrom(pairs: readonly string[] | undefined): StorageChoices {
  return Object.fromEntries(Object.entries(parsePairs(pairs)).map(([name, text]) => [name, parseStorage(text)]));
}
