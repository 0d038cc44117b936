import { dirname } from 'node:path';
import { Document, isMap, isScalar, isSeq } from 'yaml';
import type { Answers } from '../../../shared/common/answers.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { type Fields, ownValue } from '../../../shared/common/maps.ts';
import { suggestion } from '../../../shared/common/suggestion.ts';
import { type Dialect, isBlank, type Place, YamlFile } from '../../../shared/node/yaml/read.ts';
import { readUserText } from '../../../shared/node/storage/user-files.ts';
import { ANSWER_KEYS, type Draft, isAnswerKey, refuseOtherVersion, VARIABLE_PREFIX } from './draft.ts';
import { type Form, FORM_KEYS, FORMS, REFUSED_KEYS } from './forms.ts';

const MAX_BYTES = 256 * 1024;
const REMEDY = 'Correct the file and try again. Nothing was changed.';
const FILE_KEYS = [...ANSWER_KEYS, ...FORM_KEYS, 'variables'];
const JSON_SCALAR = /^(true|false|-?(0|[1-9]\d{0,14})(\.\d+)?)$/;
const DIALECT: Dialect = {
  scalars: [],
  refusesRepeatedKeys: true,
  refusesStrayTags: true,
  onlyOne: 'An answers file holds one YAML document, not several.',
};

export async function readDraft(path: string): Promise<Draft> {
  return parseDraft(await readUserText(path, 'an answers file', MAX_BYTES), path);
}

const invalidAt = (place: string, why: string): InputError =>
  new InputError('invalid-answers', `${place}: ${why}`, { remedy: REMEDY });

/** YAML as answers are written. `placeAt` words a place in it for a message. */
class AnswersYaml extends YamlFile {
  readonly #placeAt: (place: Place) => string;

  constructor(text: string, placeAt: (place: Place) => string) {
    super(text, DIALECT, (why, place) => invalidAt(placeAt(place), why));
    this.#placeAt = placeAt;
  }

  where(node: unknown): string {
    return this.#placeAt(this.placeOf(node));
  }

  entries(node: unknown, what: string): { name: string; key: unknown; value: unknown }[] {
    if (!isMap(node)) throw invalidAt(this.where(node), `${what} must be a set of "key: value" lines.`);
    return node.items.map(({ key, value }) => {
      if (!isScalar(key)) throw invalidAt(this.where(key), 'A key must be a plain word.');
      return { name: String(key.value), key, value: this.resolved(value) };
    });
  }

  /** Only what JSON reads as a number, true, false or null is one, so `0644` and `no` stay text. */
  fields(node: unknown, what: string): Fields {
    return Object.fromEntries(this.entries(node, what).map(({ name, value }) => [name, this.#typed(value)]));
  }

  #typed(node: unknown): unknown {
    if (isSeq(node)) return node.items.map((item) => this.#typed(this.resolved(item)));
    if (isMap(node)) return this.fields(node, 'This');
    if (isBlank(node) || !isScalar(node)) return null;
    const written = String(node.value);
    return node.type === 'PLAIN' && !node.tag && JSON_SCALAR.test(written) ? JSON.parse(written) : written;
  }
}

/** One that was typed in the wizard, which must mean what it would in a file. */
export function parsePatch(text: string): Fields {
  const yaml = new AnswersYaml(text, ({ line }) => `Line ${line}`);
  return isBlank(yaml.contents) ? {} : yaml.fields(yaml.contents, 'A patch');
}

/** Every value is read as the text that was written, so `0123`, `1.30` and `no` stay as they are. */
export function parseDraft(text: string, fileName: string): Draft {
  const file = new AnswersYaml(text, ({ line, col }) => `${fileName}:${line}:${col}`);
  if (!file.contents) throw invalidAt(fileName, 'The file holds no answers.');

  const draft: Draft = new Map();
  function take(field: string, key: unknown, value: unknown): void {
    if (isBlank(value)) return;
    if (!isScalar(value)) throw invalidAt(file.where(key), `"${field}" takes one value, not a list or more keys.`);
    draft.set(field, { text: String(value.value), place: file.where(key), folder: dirname(fileName) });
  }

  const unknownKey = (name: string, key: unknown, known: string[], otherwise = ''): InputError =>
    invalidAt(file.where(key), `Unknown key ${JSON.stringify(name)}.${suggestion(name, known) || otherwise}`);
  /** A list, a map or an entry is in the draft only for its place. */
  const mark = (field: string, node: unknown): void => void draft.set(field, { text: '', place: file.where(node) });

  function takeKeys(field: string, node: unknown, keys: Record<string, Form>): void {
    const known = Object.keys(keys);
    const isEntry = field.includes('.');
    if (isEntry && isScalar(node)) return take(`${field}.${known[0]}`, node, node);
    for (const { name, key, value } of file.entries(node, isEntry ? 'An entry of this list' : `"${field}"`)) {
      const [form, refusal] = [ownValue(keys, name), ownValue(REFUSED_KEYS, `${field.split('.')[0]}.${name}`)];
      if (refusal) throw invalidAt(file.where(key), `"${name}" ${refusal}`);
      if (!form) throw unknownKey(name, key, known, ` ${isEntry ? 'An entry' : 'It'} has: ${known.join(', ')}.`);
      takeForm(`${field}.${name}`, key, value, form);
    }
  }

  function takeForm(field: string, key: unknown, value: unknown, form: Form): void {
    if (isBlank(value)) return;
    if (form === 'text') return take(field, key, value);
    mark(field, key);
    const takeItem = (name: string | number, place: unknown, item: unknown, itemForm: Form): void => {
      // An item needs no value, as a label does not.
      mark(`${field}.${name}`, place);
      takeForm(`${field}.${name}`, place, item, itemForm);
    };
    if (form === 'typed')
      draft.set(field, { text: JSON.stringify(file.fields(value, `"${field}"`)), place: file.where(key) });
    else if ('keys' in form) takeKeys(field, value, form.keys);
    else if ('map' in form)
      for (const one of file.entries(value, `"${field}"`)) takeItem(one.name, one.key, one.value, form.map);
    else if (isSeq(value))
      for (const [index, item] of value.items.entries()) takeItem(index, item, file.resolved(item), form.list);
    else throw invalidAt(file.where(key), `"${field}" must be a list, with "- " before each entry.`);
  }

  // First, since a newer file's other keys may mean nothing to us.
  const top = file.entries(file.contents, 'An answers file');
  for (const { name, key, value } of top) if (name === 'version') take(name, key, value);
  refuseOtherVersion(draft);
  for (const { name, key, value } of top) {
    const form = ownValue<Form>(FORMS, name);
    if (isAnswerKey(name)) take(name, key, value);
    else if (form) takeForm(name, key, value, form);
    else if (name !== 'variables') throw unknownKey(name, key, FILE_KEYS);
    else if (!isBlank(value))
      for (const one of file.entries(value, '"variables"')) take(VARIABLE_PREFIX + one.name, one.key, one.value);
  }
  return draft;
}

/** The caller must have removed the secrets. */
export function renderAnswers({ variables, ...answers }: Answers): string {
  const all = Object.fromEntries([...ANSWER_KEYS, ...FORM_KEYS].map((key) => [key, answers[key]]));
  const content = { ...all, workers: answers.pools ? undefined : answers.workers };
  const document = new Document(Object.keys(variables).length > 0 ? { ...content, variables } : content, {
    compat: 'yaml-1.1',
    aliasDuplicateObjects: false,
  });
  document.commentBefore = ' Create this cluster with: slipway cluster create -f FILE';
  return document.toString({ lineWidth: 0 });
}
