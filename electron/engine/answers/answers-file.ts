import { dirname } from 'node:path';
import { Document, isMap, isScalar, isSeq } from 'yaml';
import type { Answers } from '../../../shared/common/answers.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { ownValue } from '../../../shared/common/maps.ts';
import { suggestion } from '../../../shared/common/suggestion.ts';
import { type Dialect, isBlank, type Place, YamlFile } from '../../../shared/node/yaml/read.ts';
import { readUserText } from '../../../shared/node/storage/user-files.ts';
import { ANSWER_KEYS, type Draft, isAnswerKey, refuseOtherVersion, VARIABLE_PREFIX } from './draft.ts';
import { type EntryKeys, LISTS, REFUSED_KEYS } from './lists.ts';

const MAX_BYTES = 256 * 1024;
const REMEDY = 'Correct the file and try again. Nothing was changed.';
const FILE_KEYS = [...ANSWER_KEYS, ...Object.keys(LISTS), 'variables'];
const DIALECT: Dialect = {
  scalars: [],
  refusesRepeatedKeys: true,
  refusesStrayTags: true,
  onlyOne: 'An answers file holds one YAML document, not several.',
};

export async function readDraft(path: string): Promise<Draft> {
  return parseDraft(await readUserText(path, 'an answers file', MAX_BYTES), path);
}

/** Every value is read as the text that was written, so `0123`, `1.30` and `no` stay as they are. */
export function parseDraft(text: string, fileName: string): Draft {
  const placeAt = ({ line, col }: Place): string => `${fileName}:${line}:${col}`;
  const invalidAt = (place: string, why: string): InputError =>
    new InputError('invalid-answers', `${place}: ${why}`, { remedy: REMEDY });
  const file = new YamlFile(text, DIALECT, (why, place) => invalidAt(placeAt(place), why));
  const placeOf = (node: unknown): string => placeAt(file.placeOf(node));
  if (!file.contents) throw invalidAt(fileName, 'The file holds no answers.');

  function entries(node: unknown, what: string): { name: string; key: unknown; value: unknown }[] {
    if (!isMap(node)) throw invalidAt(placeOf(node), `${what} must be a set of "key: value" lines.`);
    return node.items.map(({ key, value }) => {
      if (!isScalar(key)) throw invalidAt(placeOf(key), 'A key must be a plain word.');
      return { name: String(key.value), key, value: file.resolved(value) };
    });
  }

  const draft: Draft = new Map();
  function take(field: string, key: unknown, value: unknown): void {
    if (isBlank(value)) return;
    if (!isScalar(value)) throw invalidAt(placeOf(key), `"${field}" takes one value, not a list or more keys.`);
    draft.set(field, { text: String(value.value), place: placeOf(key), folder: dirname(fileName) });
  }

  const unknownKey = (name: string, key: unknown, known: string[], otherwise = ''): InputError =>
    invalidAt(placeOf(key), `Unknown key ${JSON.stringify(name)}.${suggestion(name, known) || otherwise}`);
  /** A list, a map or an entry is in the draft only for its place. */
  const mark = (field: string, node: unknown): void => void draft.set(field, { text: '', place: placeOf(node) });

  function takeList(field: string, key: unknown, value: unknown, each: (field: string, item: unknown) => void): void {
    if (isBlank(value)) return;
    if (!isSeq(value)) throw invalidAt(placeOf(key), `"${field}" must be a list, with "- " before each entry.`);
    mark(field, key);
    for (const [index, item] of value.items.entries()) {
      mark(`${field}.${index}`, item);
      each(`${field}.${index}`, file.resolved(item));
    }
  }

  function takeEntry(entry: string, node: unknown, keys: EntryKeys): void {
    const known = Object.keys(keys);
    if (isScalar(node)) return take(`${entry}.${known[0]}`, node, node);
    for (const { name, key, value } of entries(node, 'An entry of this list')) {
      const field = `${entry}.${name}`;
      const refusal = ownValue(REFUSED_KEYS, `${entry.split('.')[0]}.${name}`);
      if (refusal) throw invalidAt(placeOf(key), `"${name}" ${refusal}`);
      if (!known.includes(name)) throw unknownKey(name, key, known, ` An entry has: ${known.join(', ')}.`);
      if (keys[name] === 'text') take(field, key, value);
      else if (keys[name] === 'list') takeList(field, key, value, (one, item) => take(one, item, item));
      else if (!isBlank(value)) {
        mark(field, key);
        for (const one of entries(value, `"${name}"`)) {
          // A label needs no value.
          mark(`${field}.${one.name}`, one.key);
          take(`${field}.${one.name}`, one.key, one.value);
        }
      }
    }
  }

  // First, since a newer file's other keys may mean nothing to us.
  const top = entries(file.contents, 'An answers file');
  for (const { name, key, value } of top) if (name === 'version') take(name, key, value);
  refuseOtherVersion(draft);
  for (const { name, key, value } of top) {
    const entryKeys = ownValue(LISTS, name);
    if (isAnswerKey(name)) take(name, key, value);
    else if (entryKeys) takeList(name, key, value, (entry, item) => takeEntry(entry, item, entryKeys));
    else if (name !== 'variables') throw unknownKey(name, key, FILE_KEYS);
    else if (!isBlank(value))
      for (const one of entries(value, '"variables"')) take(VARIABLE_PREFIX + one.name, one.key, one.value);
  }
  return draft;
}

/** The caller must have removed the secrets. */
export function renderAnswers({ variables, ...answers }: Answers): string {
  const { pools, hosts, addons, workers } = answers;
  const plain = Object.fromEntries(ANSWER_KEYS.map((key) => [key, answers[key]]));
  const content = { ...plain, workers: pools ? undefined : workers, pools, hosts, addons };
  const document = new Document(Object.keys(variables).length > 0 ? { ...content, variables } : content, {
    compat: 'yaml-1.1',
  });
  document.commentBefore = ' Create this cluster with: slipway cluster create -f FILE';
  return document.toString({ lineWidth: 0 });
}
