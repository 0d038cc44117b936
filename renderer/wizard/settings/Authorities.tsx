import type { ReactNode } from 'react';
import { FilledField } from '../../fields/FilledField.tsx';
import { EditorRow, RowsEditor } from '../../forms/RowsEditor.tsx';
import { attempt } from '../../state/bridge.ts';
import { fileName } from '../../ui/format.ts';
import { changeAnswers, useDraft } from '../draft.ts';
import type { Form } from '../use-form.ts';
import { unlessEmpty } from './values.ts';

function take(path: string | undefined): void {
  const known = useDraft.getState().answers?.authorities ?? [];
  if (path && !known.includes(path)) changeAnswers({ authorities: [...known, path] });
}

export function Authorities({ form: { answers, problemOf } }: { form: Form }): ReactNode {
  const { authorities = [] } = answers;
  return (
    <RowsEditor
      title="Certificate authorities"
      help="PEM files of your own authorities, which the nodes then trust."
      columns={[['File', '1fr']]}
      problem={problemOf('authorities')}
      addLabel="Add a file"
      onAdd={() => void attempt('path.pick', { title: 'Certificate authority', kind: 'file' }, take)}
    >
      {authorities.map((path, index) => (
        <EditorRow
          key={index}
          name={`authority ${index + 1}`}
          onRemove={() => changeAnswers({ authorities: unlessEmpty(authorities.toSpliced(index, 1)) })}
        >
          <FilledField
            label={`File of authority ${index + 1}`}
            value={`…/${fileName(path)}`}
            title={path}
            problem={problemOf(`authorities.${index}`)}
          />
        </EditorRow>
      ))}
    </RowsEditor>
  );
}
