import { closest, distance } from 'fastest-levenshtein';
import { ANSWERS_VERSION } from '../../shared/answers.ts';
import { InputError } from '../../shared/errors.ts';

export const ANSWER_KEYS = [
  'version',
  'name',
  'platform',
  'kubernetesVersion',
  'controlPlanes',
  'workers',
  'template',
] as const;
export type AnswerKey = (typeof ANSWER_KEYS)[number];

/** One answer as the user wrote it, and where: `demo.yaml:3:10`, `--set workers`. */
export interface Given {
  text: string;
  place: string;
}

/** Answers before defaults and checks, by field: `name`, `variables.POD_CIDR`. */
export type Draft = Map<string, Given>;

export const VARIABLE_PREFIX = 'variables.';

export function isAnswerKey(key: string): key is AnswerKey {
  return (ANSWER_KEYS as readonly string[]).includes(key);
}

export function refuseOtherVersion(draft: Draft): void {
  const version = draft.get('version');
  if (!version || version.text === String(ANSWERS_VERSION)) return;
  const message = `This Slipway reads answers of version ${ANSWERS_VERSION}, not ${JSON.stringify(version.text)}.`;
  throw new InputError('invalid-answers', `${version.place}: ${message}`, {
    remedy: 'Correct the version, or use a newer Slipway.',
  });
}

/** ` Did you mean "…"?` when one of `known` is close, and otherwise nothing. */
export function suggestion(word: string, known: readonly string[]): string {
  const lowered = known.map((one) => one.toLowerCase());
  const nearest = known.length > 0 ? closest(word.toLowerCase(), lowered) : undefined;
  if (nearest === undefined || distance(word.toLowerCase(), nearest) > Math.max(2, nearest.length / 4)) return '';
  return ` Did you mean "${known[lowered.indexOf(nearest)]}"?`;
}
