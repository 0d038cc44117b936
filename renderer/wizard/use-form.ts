import { useEffect, useState } from 'react';
import type { Answers, FieldProblem } from '../../shared/common/answers.ts';
import type { Failure } from '../../shared/common/errors.ts';
import { focusFirstProblem } from '../forms/use-problems.ts';
import { useDraft } from './draft.ts';
import { useAnswersQuery } from './use-answers-query.ts';

export interface Form {
  answers: Answers;
  problems: FieldProblem[];
  /** Why the answers cannot be checked. */
  failure: Failure | undefined;
  /** How often Continue was refused. Each time, folded problems unfold and the first takes the focus. */
  refusals: number;
  problemOf: (field: string, value?: string) => string | undefined;
  /** Also that of anything inside the field, such as an item of a list. */
  problemUnder: Form['problemOf'];
  /** Whether the engine finds nothing wrong with the fields that count. */
  passes: (counts?: (field: string) => boolean) => Promise<boolean>;
}

/** The problems of one page of answers, found as the user types. */
export function useForm(answers: Answers): Form {
  const { result, refetch } = useAnswersQuery('answers.validate', answers);
  const refused = useDraft((draft) => draft.refused);
  const [refusals, setRefusals] = useState(refused.length > 0 ? 1 : 0);
  const problems = [...(result?.ok ? result.value : []), ...refused];
  useEffect(() => {
    if (refusals > 0) focusFirstProblem();
  }, [refusals]);

  // An empty field is not flagged until the user tries to go on.
  const firstProblem = (value: string | undefined, matches: (field: string) => boolean): string | undefined =>
    value === '' && refusals === 0 ? undefined : problems.find(({ field }) => matches(field))?.message;

  return {
    answers,
    problems,
    failure: result?.ok === false ? result.failure : undefined,
    refusals,
    problemOf: (field, value) => firstProblem(value, (one) => one === field),
    problemUnder: (field, value) => firstProblem(value, (one) => `${one}.`.startsWith(`${field}.`)),
    async passes(counts = () => true): Promise<boolean> {
      const checked = await refetch();
      const isFine = checked.ok && !checked.value.some(({ field }) => counts(field));
      if (!isFine) setRefusals((count) => count + 1);
      return isFine;
    },
  };
}
