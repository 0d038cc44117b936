import { dirname } from 'node:path';
import { Document, isAlias, isMap, isNode, isScalar, LineCounter, parseAllDocuments } from 'yaml';
import type { Answers } from '../../shared/answers.ts';
import { InputError } from '../../shared/errors.ts';
import { suggestion } from '../../shared/suggestion.ts';
import { readUserText } from '../storage/user-files.ts';
import { describeYamlError, isStrayTag, TAG_ADVICE } from '../storage/yaml-faults.ts';
import { ANSWER_KEYS, type Draft, isAnswerKey, refuseOtherVersion, VARIABLE_PREFIX } from './draft.ts';

const MAX_BYTES = 256 * 1024;
const REMEDY = 'Correct the file and try again. Nothing was changed.';
const FILE_KEYS = [...ANSWER_KEYS, 'variables'];

export async function readDraft(path: string): Promise<Draft> {
  return parseDraft(await readUserText(path, 'an answers file', MAX_BYTES), path);
}

function isBlank(node: unknown): boolean {
  return node === null || (isScalar(node) && node.type === 'PLAIN' && /^(|~|null)$/.test(String(node.value)));
}

/** Every value is read as the text that was written, so `0123`, `1.30` and `no` stay as they are. */
export function parseDraft(text: string, fileName: string): Draft {
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, {
    schema: 'failsafe',
    lineCounter,
    prettyErrors: false,
    logLevel: 'error',
  });
  const placeAt = (offset: number): string =>
    `${fileName}:${lineCounter.linePos(offset).line}:${lineCounter.linePos(offset).col}`;
  const placeOf = (node: unknown): string => (isNode(node) && node.range ? placeAt(node.range[0]) : fileName);
  const refusal = (place: string, why: string): InputError =>
    new InputError('invalid-answers', `${place}: ${why}`, { remedy: REMEDY });

  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    const line = text.split('\n')[lineCounter.linePos(error.pos[0]).line - 1] ?? '';
    throw refusal(placeAt(error.pos[0]), describeYamlError(error, line));
  }
  const [document, another] = documents.filter(({ contents }) => !isBlank(contents));
  if (!document) throw refusal(fileName, 'The file holds no answers.');
  if (another) throw refusal(placeOf(another.contents), 'An answers file holds one YAML document, not several.');

  const resolved = (node: unknown): unknown => {
    const target = isAlias(node) ? node.resolve(document) : node;
    if (isAlias(node) && !target)
      throw refusal(placeOf(node), 'There is no anchor of that name. Put the value in quotes if it is text.');
    if (isScalar(target) && isStrayTag(target.tag)) throw refusal(placeOf(node), TAG_ADVICE);
    return target;
  };
  function entries(node: unknown, what: string): { name: string; key: unknown; value: unknown }[] {
    if (!isMap(node)) throw refusal(placeOf(node), `${what} must be a set of "key: value" lines.`);
    return node.items.map(({ key, value }) => {
      if (!isScalar(key)) throw refusal(placeOf(key), 'A key must be a plain word.');
      return { name: String(key.value), key, value: resolved(value) };
    });
  }

  const draft: Draft = new Map();
  function take(field: string, key: unknown, value: unknown): void {
    if (isBlank(value)) return;
    if (!isScalar(value)) throw refusal(placeOf(key), `"${field}" takes one value, not a list or more keys.`);
    draft.set(field, { text: String(value.value), place: placeOf(key), folder: dirname(fileName) });
  }

  // First, since a newer file's other keys may mean nothing to us.
  const top = entries(document.contents, 'An answers file');
  for (const { name, key, value } of top) if (name === 'version') take(name, key, value);
  refuseOtherVersion(draft);
  for (const { name, key, value } of top) {
    if (isAnswerKey(name)) take(name, key, value);
    else if (name !== 'variables')
      throw refusal(placeOf(key), `Unknown key ${JSON.stringify(name)}.${suggestion(name, FILE_KEYS)}`);
    else if (!isBlank(value))
      for (const one of entries(value, '"variables"')) take(VARIABLE_PREFIX + one.name, one.key, one.value);
  }
  return draft;
}

/** Give it answers without their secrets. */
export function renderAnswers({
  version,
  name,
  platform,
  kubernetesVersion,
  controlPlanes,
  workers,
  template,
  variables,
}: Answers): string {
  const content = { version, name, platform, kubernetesVersion, controlPlanes, workers, template };
  const document = new Document(Object.keys(variables).length > 0 ? { ...content, variables } : content, {
    compat: 'yaml-1.1',
  });
  document.commentBefore = ' Create this cluster with: slipway cluster create -f FILE';
  return document.toString({ lineWidth: 0 });
}
