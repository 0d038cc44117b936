// Finds the answer behind a field of a manifest, by changing one answer at a time and seeing whether the field follows.
import { isDeepStrictEqual } from 'node:util';
import type { Answers } from '../../../shared/common/answers.ts';
import type { Question } from '../../../shared/common/platforms.ts';
import { identityOf, type Manifest } from '../../../shared/node/kube/objects.ts';
import { isPatchOf } from '../platforms/kubeadm/patches.ts';
import { valueAt } from '../templates/objects.ts';

export interface Cause {
  /** Such as `['spec', 'files', '0', 'path']`. Empty when the text names no field. */
  path: string[];
  text: string;
}

const PATH = String.raw`\.?(?:spec|metadata|data|stringData|type)(?:\.[\w/-]+|\[[^\]\n]*\])*`;
const START = new RegExp(String.raw`(?<=^|: \[?|, |\n\s*)(${PATH})(?=: )`, 'g');

/** The API server and the webhooks name the fields that they refuse only in the text of their message. */
export function causesIn(message: string): Cause[] {
  const starts = [...message.matchAll(START)];
  if (starts.length === 0) return [{ path: [], text: message }];
  const isList = message[(starts[0]?.index ?? 0) - 1] === '[';
  return starts.map(({ 0: path, index }, position) => {
    const next = starts[position + 1]?.index;
    const text = message.slice(index, next).replace(next === undefined && isList ? /\]$/ : /[,:]?\s*$/, '');
    return {
      path: [...path.matchAll(/\[([^\]]*)\]|[^.[]+/g)].map(([step, key]) => key ?? step),
      text: text.replace(/^\./, ''),
    };
  });
}

/** The last patch of this object that has a part in the refused field, or its last of all if no field is named. */
export function patchBehind({ patches = [] }: Answers, object: Manifest, { path }: Cause): string | undefined {
  // A patch's item may have another index in the list that it is added to.
  const listAt = path.findIndex((step) => /^\d+$|=/.test(step));
  const field = listAt < 0 ? path : path.slice(0, listAt);
  const index = patches.findLastIndex((one) => isPatchOf(one, object) && valueAt(one.patch, field) !== undefined);
  return index < 0 ? undefined : `patches.${index}.patch`;
}

interface Candidate {
  field: string;
  value: string;
  changed: Answers;
}

type BuildManifests = (answers: Answers) => Promise<Manifest[]>;

/** A different value of the same shape, so that a number is still a number and an address an address. */
function changedValue(value: string): string {
  const changed = value.replace(/[\da-z](?=[^\da-z]*$)/i, (last) => {
    if (/\d/.test(last)) return last === '1' ? '2' : '1';
    return last === 'a' ? 'b' : 'a';
  });
  return changed === value ? `${value}1` : changed;
}

function candidatesIn(answers: Answers, questions: readonly Question[]): Candidate[] {
  const variables = questions.map(({ variable, default: fallback, choices }): Candidate => {
    const value = answers.variables[variable] ?? fallback ?? '';
    const other = choices?.find((choice) => choice.value !== value)?.value ?? changedValue(value);
    const changed = { ...answers, variables: { ...answers.variables, [variable]: other } };
    return { field: `variables.${variable}`, value, changed };
  });
  const keys = (['name', 'kubernetesVersion', 'controlPlanes', 'workers'] as const).map((field): Candidate => {
    const value = answers[field];
    const other = typeof value === 'number' ? value + 2 : changedValue(value);
    return { field, value: String(value), changed: { ...answers, [field]: other } };
  });
  return [...variables, ...keys];
}

export class Blame {
  readonly #candidates: Candidate[];
  readonly #build: BuildManifests;
  readonly #answers: Answers;
  readonly #built = new Map<Answers, Promise<Manifest[]>>();

  constructor(answers: Answers, questions: readonly Question[], build: BuildManifests) {
    this.#candidates = candidatesIn(answers, questions);
    this.#answers = answers;
    this.#build = build;
  }

  /** The answers that the refused field comes from. Empty when no answer can be singled out. */
  async fieldsBehind(object: Manifest, { path, text }: Cause): Promise<string[]> {
    if (text.includes('field not declared in schema')) return [];
    const words = ` ${text.replaceAll(/[\s"',]|: /g, ' ')} `;
    const quoted = ({ value }: Candidate): boolean => value !== '' && words.includes(` ${value} `);
    const found = valueAt(object, path);
    const isLeaf = typeof found !== 'object' || found === null;
    const shown = JSON.stringify(found) ?? '';
    const likely = this.#candidates.filter(({ value }) => value !== '' && shown.includes(value));
    let behind = await this.#affecting(object, path, likely);
    if (behind.length === 0 || !isLeaf) behind = await this.#affecting(object, path, this.#candidates);
    // The name is in nearly every field, and in nearly every message.
    const others = behind.filter(({ field }) => field !== 'name');
    if (!isLeaf || (others.length > 0 && path[0] !== 'metadata')) behind = others;
    if (behind.some(quoted)) behind = behind.filter(quoted);
    else if (!isLeaf && (behind.length > 1 || path.length < 2)) return [];
    return behind.map(({ field }) => field);
  }

  async #affecting(object: Manifest, path: readonly string[], candidates: readonly Candidate[]): Promise<Candidate[]> {
    const before = await this.#manifests(this.#answers);
    const index = before.findIndex((one) => identityOf(one) === identityOf(object));
    const affecting: Candidate[] = [];
    for (const candidate of index === -1 ? [] : candidates) {
      const after = await this.#manifests(candidate.changed);
      const twin =
        after.find((one) => identityOf(one) === identityOf(object)) ?? (after.length === before.length && after[index]);
      if (twin && !isDeepStrictEqual(valueAt(twin, path), valueAt(before[index], path))) affecting.push(candidate);
    }
    return affecting;
  }

  /** A changed answer may be one that makes no manifests, and then it tells nothing. */
  #manifests(answers: Answers): Promise<Manifest[]> {
    const built = this.#built.get(answers) ?? this.#build(answers).catch(() => []);
    this.#built.set(answers, built);
    return built;
  }
}
