import type { Answers, FieldProblem } from '../../shared/answers.ts';
import { InputError } from '../../shared/errors.ts';
import { findPlatform, unknownPlatform } from '../platforms/index.ts';
import { ANSWER_KEYS, suggestion, VARIABLE_PREFIX } from './draft.ts';
import { nameProblem } from './name.ts';

/** An optional answer that was left empty is no answer. */
export function withoutBlanks(answers: Answers): Answers {
  const trimmed = Object.entries(answers.variables).map(([name, value]) => [name, value.trim()] as const);
  return { ...answers, variables: Object.fromEntries(trimmed.filter(([, value]) => value !== '')) };
}

export function problemsOf(answers: Answers): FieldProblem[] {
  const problems: FieldProblem[] = [];
  const add = (field: string, message: string | false | undefined): void =>
    void (message && problems.push({ field, message }));
  add('name', nameProblem(answers.name));
  const platform = findPlatform(answers.platform);
  if (!platform) return [...problems, { field: 'platform', message: unknownPlatform(answers.platform) }];

  const { id, kubernetesVersions, questions } = platform.info;
  add(
    'kubernetesVersion',
    !kubernetesVersions.includes(answers.kubernetesVersion) &&
      `The ${id} platform runs Kubernetes ${kubernetesVersions.join(', ')}, not ${JSON.stringify(answers.kubernetesVersion)}.`,
  );
  for (const field of ['controlPlanes', 'workers'] as const) {
    add(
      field,
      !(Number.isSafeInteger(answers[field]) && answers[field] >= 0) && `"${field}" must be a whole number, 0 or more.`,
    );
  }
  const known = questions.map(({ variable }) => variable);
  for (const name of Object.keys(answers.variables).filter((given) => !known.includes(given))) {
    const hint = suggestion(name, [...known, ...ANSWER_KEYS]) || ` It has: ${known.join(', ')}.`;
    add(VARIABLE_PREFIX + name, `The ${id} platform has no variable ${JSON.stringify(name)}.${hint}`);
  }
  const own = platform.problems(answers).filter(({ field }) => !problems.some((found) => found.field === field));
  return [...problems, ...own];
}

/** Throws one error that lists every problem at its place. */
export function refuseProblems(problems: readonly FieldProblem[], placeOf = (field: string): string => field): void {
  if (problems.length === 0) return;
  const lines = problems.map(({ field, message }) => `${placeOf(field)}: ${message}`);
  throw new InputError('invalid-answers', lines.join('\n'), {
    remedy: 'Correct that and try again. Nothing was changed.',
  });
}
