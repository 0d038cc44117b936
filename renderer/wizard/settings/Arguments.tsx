import type { ReactNode } from 'react';
import { ARGUMENT_KEYS } from '../../../shared/common/answers.ts';
import { FILE_ARGUMENTS } from '../../../shared/common/node-files.ts';
import { PathField } from '../../fields/PathField.tsx';
import { Select } from '../../fields/Select.tsx';
import { TextField } from '../../fields/TextField.tsx';
import { EditorRow, RowsEditor } from '../../forms/RowsEditor.tsx';
import { changeAnswers } from '../draft.ts';
import type { Form } from '../use-form.ts';
import { GIVEN_TWICE } from './PairsEditor.tsx';
import { type Row, useRows } from './use-rows.ts';
import { type Argument, argumentsIn, PROGRAMS, withArguments } from './values.ts';

const OPTIONS = ARGUMENT_KEYS.map((id) => ({ id, label: PROGRAMS[id] }));

const fieldOf = ({ program, name }: Argument): string => `kubernetes.${program}.${name.trim()}`;
const isFile = ({ program, name }: Argument): boolean =>
  program === 'apiServerArgs' && FILE_ARGUMENTS.includes(name.trim());

export function Arguments({ form: { answers, problemOf } }: { form: Form }): ReactNode {
  const { rows, add } = useRows<Argument>({
    initial: argumentsIn(answers.kubernetes),
    blank: { program: 'apiServerArgs', name: '', value: '' },
    isBlank: ({ name, value }) => name.trim() === '' && value === '',
    onChange: (all) => changeAnswers({ kubernetes: withArguments(answers.kubernetes, all) }),
  });

  function rowOf({ key, value: argument, at, focusTurn, change, remove }: Row<Argument>, index: number): ReactNode {
    const place = `argument ${index + 1}`;
    const isTwice =
      at >= 0 && rows.slice(0, index).some((row) => row.at >= 0 && fieldOf(row.value) === fieldOf(argument));
    // The main process takes only a path that the user has picked, so typed text does not become one.
    const rename = (to: Partial<Argument>): void =>
      change(isFile({ ...argument, ...to }) && !isFile(argument) ? { ...to, value: '' } : to);
    const found = at < 0 ? undefined : problemOf(fieldOf(argument), isFile(argument) ? argument.value : argument.name);
    const value = {
      label: `Value of ${place}`,
      value: argument.value,
      onChange: (text: string) => change({ value: text }),
    };
    return (
      <EditorRow key={key} name={place} focusTurn={focusTurn} onRemove={remove}>
        <Select
          label={`Program of ${place}`}
          options={OPTIONS}
          value={argument.program}
          onChange={(id) => rename({ program: ARGUMENT_KEYS.find((one) => one === id) })}
        />
        <TextField
          label={`Name of ${place}`}
          placeholder="oidc-client-id"
          value={argument.name}
          problem={isTwice ? GIVEN_TWICE : isFile(argument) ? undefined : found}
          holdsForm={isTwice}
          onChange={(name) => rename({ name })}
        />
        {isFile(argument) ? <PathField {...value} problem={found} /> : <TextField {...value} />}
      </EditorRow>
    );
  }

  const together = ['kubernetes', ...ARGUMENT_KEYS.map((key) => `kubernetes.${key}`)];
  return (
    <RowsEditor
      title="Kubernetes arguments"
      help="Such as the API server’s for OIDC. Leave out the hyphens in front."
      columns={[
        ['Program', '168px'],
        ['Name', '2fr'],
        ['Value', '3fr'],
      ]}
      problem={together.map((field) => problemOf(field)).find(Boolean)}
      addLabel="Add an argument"
      onAdd={add}
    >
      {rows.map(rowOf)}
    </RowsEditor>
  );
}
