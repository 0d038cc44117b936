import type { Question } from '../../shared/platforms.ts';
import { type Draft, VARIABLE_PREFIX } from './draft.ts';

/**
 * Someone who gives a certificate has chosen to sign in with one. What they wrote counts before whatever their shell
 * happens to export, and a tie goes to the default.
 */
export function inferChoices(draft: Draft, written: Draft, questions: Question[]): void {
  for (const decider of questions.filter(({ kind }) => kind === 'choice').toReversed()) {
    const field = VARIABLE_PREFIX + decider.variable;
    if (draft.has(field)) continue;
    const fit = (value: string | undefined, answers: Draft): number =>
      questions.filter(
        ({ variable, when }) =>
          when?.variable === decider.variable &&
          when.is.includes(value ?? '') &&
          answers.get(VARIABLE_PREFIX + variable)?.text,
      ).length;
    const [best] = [decider.default, ...(decider.choices ?? []).map(({ value }) => value)].toSorted(
      (one, other) => fit(other, written) - fit(one, written) || fit(other, draft) - fit(one, draft),
    );
    if (best !== undefined && best !== decider.default) draft.set(field, { text: best, place: decider.variable });
  }
}
