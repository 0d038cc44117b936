import { ANSWERS_VERSION } from '../../../shared/common/answers.ts';
import { InputError } from '../../../shared/common/errors.ts';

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
  /** What a path in it is relative to, if not the working folder. */
  folder?: string;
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
