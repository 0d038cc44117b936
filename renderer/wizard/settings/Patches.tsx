import { type ReactNode, useEffect, useEffectEvent } from 'react';
import type { Patch } from '../../../shared/common/answers.ts';
import { ComboBox } from '../../fields/ComboBox.tsx';
import { LongTextField } from '../../fields/LongTextField.tsx';
import { TextField } from '../../fields/TextField.tsx';
import { EditorRow, RowsEditor } from '../../forms/RowsEditor.tsx';
import { call } from '../../state/bridge.ts';
import { changeAnswers } from '../draft.ts';
import type { Form } from '../use-form.ts';
import { type Row, useRows } from './use-rows.ts';
import { patchText, unlessEmpty } from './values.ts';

const KINDS = ['Cluster', 'KubeadmControlPlane', 'KubeadmConfigTemplate', 'MachineDeployment', 'MachineHealthCheck'];
const CHOICES = KINDS.map((kind) => ({ value: kind, label: kind }));

interface Typed extends Required<Patch> {
  text: string;
  /** Why `text` could not be read. */
  problem?: string;
  /** `patch` is still that of an earlier text. */
  isUnread?: boolean;
}

function Source({ value, change, problem }: Pick<Row<Typed>, 'value' | 'change'> & { problem?: string }): ReactNode {
  const { text, isUnread } = value;
  const take = useEffectEvent((read: string, result: Partial<Typed>) => {
    if (read === text) change({ ...result, isUnread: false });
  });
  useEffect(() => {
    if (!isUnread) return;
    void call('answers.parsePatch', { text }).then((result) =>
      take(
        text,
        result.ok ? { patch: result.value, problem: undefined } : { patch: {}, problem: result.failure.message },
      ),
    );
  }, [text, isUnread]);
  return (
    <LongTextField
      isCode
      label="Merge patch, in YAML"
      placeholder={'metadata:\n  labels:\n    team: shop'}
      value={text}
      problem={value.problem ?? problem}
      holdsForm={isUnread === true || value.problem !== undefined}
      onChange={(typed) => change({ text: typed, isUnread: true })}
    />
  );
}

export function Patches({ form: { answers, problemOf, problemUnder } }: { form: Form }): ReactNode {
  const { rows, add } = useRows<Typed>({
    initial: answers.patches?.map((one) => ({ name: '', ...one, text: patchText(one.patch) })) ?? [],
    blank: { kind: '', name: '', text: '', patch: {} },
    isBlank: ({ kind, name, text }) => (kind + name + text).trim() === '',
    onChange: (all) =>
      changeAnswers({
        patches: unlessEmpty(all.map(({ kind, name, patch }) => ({ kind, ...(name && { name }), patch }))),
      }),
  });

  function rowOf({ key, value, at, focusTurn, change, remove }: Row<Typed>, index: number): ReactNode {
    const [place, field] = [`patch ${index + 1}`, `patches.${at}`];
    const problem = problemUnder(`${field}.patch`, value.text) ?? problemOf(field, value.text);
    const source = <Source value={value} change={change} problem={problem} />;
    return (
      <EditorRow key={key} name={place} focusTurn={focusTurn} below={source} onRemove={remove}>
        <ComboBox
          label={`Kind of ${place}`}
          placeholder="e.g. KubeadmControlPlane"
          choices={CHOICES}
          value={value.kind}
          problem={problemOf(`${field}.kind`, value.kind)}
          onChange={(kind) => change({ kind })}
        />
        <TextField
          label={`Object of ${place}`}
          placeholder="All of that kind"
          value={value.name}
          problem={problemOf(`${field}.name`)}
          onChange={(name) => change({ name })}
        />
      </EditorRow>
    );
  }

  return (
    <RowsEditor
      title="Patches"
      help="For anything else: changes to the objects that the review shows."
      columns={[
        ['Kind', '1fr'],
        ['Name', '1fr'],
      ]}
      problem={problemOf('patches')}
      addLabel="Add a patch"
      onAdd={add}
    >
      {rows.map(rowOf)}
    </RowsEditor>
  );
}
