import type { ReactNode } from 'react';
import type { Answers } from '../../shared/common/answers.ts';
import type { Question } from '../../shared/common/platforms.ts';
import { Checkbox } from '../fields/Checkbox.tsx';
import { QuestionField, type Lister } from '../fields/QuestionField.tsx';
import styles from '../forms/forms.module.css';
import { Fields } from '../forms/Section.tsx';
import { call } from '../state/bridge.ts';
import { changeVariables, useDraft } from './draft.ts';
import { Fold } from './Fold.tsx';
import { fieldOf, isAboutAccount } from './steps.ts';
import type { Form } from './use-form.ts';

/** Some of the draft's questions, with the advanced ones folded away. */
export function Questions({ questions, form }: { questions: Question[]; form: Form }): ReactNode {
  const { answers, refusals, problemOf } = form;
  const all = useDraft((draft) => draft.questions);
  const usual = questions.filter((question) => !question.advanced);
  const advanced = questions.filter((question) => question.advanced);
  const hidesProblem = advanced.some((question) => problemOf(fieldOf(question)));
  const isAnswered = advanced.some(({ variable }) => variable in answers.variables);

  const ask = (question: Question): ReactNode => {
    const value = answers.variables[question.variable] ?? '';
    const field = (
      <QuestionField
        key={question.variable}
        question={question}
        value={value}
        problem={problemOf(fieldOf(question), value)}
        lister={listerFor(question, all, answers)}
        onChange={(text) => changeVariables({ [question.variable]: text })}
      />
    );
    if (!answers.template || !question.required || isAboutAccount(question)) return field;
    return (
      <div key={question.variable} className={styles.emptiable}>
        {field}
        {value === '' && (
          <Checkbox
            label="Leave it empty"
            isSelected={question.variable in answers.variables}
            onChange={(keepEmpty) => changeVariables({ [question.variable]: '' }, { keepEmpty })}
          />
        )}
      </div>
    );
  };

  return (
    <>
      {usual.length > 0 && <Fields>{usual.map(ask)}</Fields>}
      {advanced.length > 0 && (
        <Fold label="Advanced" isAnswered={isAnswered} hidesProblem={hidesProblem} refusals={refusals}>
          <div className={styles.advanced}>{advanced.map(ask)}</div>
        </Fold>
      )}
    </>
  );
}

export function listerFor({ variable, dependsOn = [] }: Question, all: Question[], answers: Answers): Lister {
  const inputs = [...all.filter(isAboutAccount).map((one) => one.variable), ...dependsOn];
  const values = inputs.filter((name) => name !== variable).map((name) => answers.variables[name]);
  return {
    key: JSON.stringify([answers.kubernetesVersion, values]),
    list: () => call('account.list', { variable, answers }),
  };
}
