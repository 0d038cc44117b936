import type { Question } from '../../../shared/common/platforms.ts';
import { type Draft, VARIABLE_PREFIX } from './draft.ts';

/**
 * Someone who gives a certificate has chosen to sign in with one. `earlier` are the draft as it was before each further
 * source, such as their shell, added to it. The earlier source counts first, and a tie goes to the default.
 */
export function inferChoices(draft: Draft, earlier: Draft[], questions: Question[]): void {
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
      (one, other) => [...earlier, draft].map((answers) => fit(other, answers) - fit(one, answers)).find(Boolean) ?? 0,
    );
    if (best !== undefined && best !== decider.default) draft.set(field, { text: best, place: decider.variable });
  }
}
