import type { ReactNode } from 'react';
import type { FieldProblem } from '../../shared/common/answers.ts';
import type { Question } from '../../shared/common/platforms.ts';
import { QuestionField, type Lister } from '../fields/QuestionField.tsx';

interface Props {
  questions: Question[];
  values: Record<string, string>;
  problems?: FieldProblem[];
  listerFor?: (variable: string) => Lister;
  onChange: (values: Record<string, string>) => void;
}

/** Some of a cluster's questions, asked again in a dialog. */
export function QuestionList({ questions, values, problems, listerFor, onChange }: Props): ReactNode {
  return questions.map((question) => (
    <QuestionField
      key={question.variable}
      question={question}
      value={values[question.variable] ?? ''}
      problem={problems?.find(({ field }) => field === `variables.${question.variable}`)?.message}
      lister={listerFor?.(question.variable)}
      onChange={(value) => onChange({ ...values, [question.variable]: value })}
    />
  ));
}
