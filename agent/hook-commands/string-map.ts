import { isMap, isScalar } from 'yaml';
import { type Dialect, ONE_DOCUMENT, YamlFile } from '../../shared/node/yaml/read.ts';
import { keyAndValue } from './arguments.ts';
import { type Call, readText } from './command.ts';

const DIALECT: Dialect = { scalars: [], onlyOne: ONE_DOCUMENT };

/** A YAML or JSON map whose scalars stay the text that they were written as. */
export function parseStringMap(text: string): [string, string][] {
  const { contents } = new YamlFile(text, DIALECT, (why, { line }) => new Error(`the input, at line ${line}: ${why}`));
  if (contents === null) return [];
  if (!isMap(contents)) throw new Error('the input must be a map of strings');
  return contents.items.map(({ key, value }) => {
    if (!isScalar(key) || !(value === null || isScalar(value))) throw new Error('the input must be a map of strings');
    return [key.source ?? '', value?.source ?? ''];
  });
}

/** The pairs in the file that `--file` names, then the `key=value` arguments. */
export async function givenPairs(call: Call, args: readonly string[]): Promise<[string, string][]> {
  const path = call.values.get('file');
  return [...(path ? parseStringMap(await readText(call, path)) : []), ...args.map(keyAndValue)];
}
