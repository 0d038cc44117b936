import { isMap, isScalar, parseDocument } from 'yaml';
import { keyAndValue } from './arguments.ts';
import { type Call, readText } from './command.ts';

/** A YAML or JSON map whose scalars stay the text that they were written as. */
export function parseStringMap(text: string): [string, string][] {
  const { contents, errors } = parseDocument(text, { schema: 'failsafe', uniqueKeys: false });
  // The parser's own message quotes the text, which may be a secret.
  if (errors[0]) throw new Error(`the input is not valid YAML or JSON at line ${errors[0].linePos?.[0].line ?? 1}`);
  if (contents === null) return [];
  if (!isMap(contents)) throw new Error('the input must be a map of strings');
  return contents.items.map(({ key, value }) => {
    if (!isScalar(key) || !(value === null || isScalar(value))) throw new Error('the input must be a map of strings');
    return [key.source ?? '', value?.source ?? ''];
  });
}

/** Those in the file that `--file` names, then the `key=value` arguments. */
export async function givenPairs(call: Call, args: readonly string[]): Promise<[string, string][]> {
  const path = call.values.get('file');
  return [...(path ? parseStringMap(await readText(call, path)) : []), ...args.map(keyAndValue)];
}
