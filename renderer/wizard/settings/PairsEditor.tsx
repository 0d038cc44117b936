import type { ReactNode } from 'react';
import { Select } from '../../fields/Select.tsx';
import { TextField } from '../../fields/TextField.tsx';
import { EditorRow, RowsEditor } from '../../forms/RowsEditor.tsx';
import type { Form } from '../use-form.ts';
import { type Row, useRows } from './use-rows.ts';
import { mapOf, type Pair, pairsIn } from './values.ts';

interface Column {
  heading: string;
  example?: string;
}

interface Props {
  form: Form;
  /** That of the map, such as `tags`. */
  field: string;
  title: string;
  help: string;
  /** What one row is, such as `tag`. */
  noun: string;
  name: Column;
  /** With `options`, the first is that of a new row. `field` is where the answers hold it, below the row's own. */
  value: Column & { options?: { id: string; label: string }[]; field?: string };
  initial: Record<string, string> | undefined;
  onChange: (map: Record<string, string> | undefined) => void;
}

export const GIVEN_TWICE = 'An earlier row has this name.';

export function PairsEditor({ form, field, title, help, noun, name, value, initial, onChange }: Props): ReactNode {
  const blank = { name: '', value: value.options?.[0]?.id ?? '' };
  const { rows, add } = useRows<Pair>({
    initial: pairsIn(initial),
    blank,
    isBlank: (pair) => pair.name.trim() === '' && pair.value === blank.value,
    onChange: (pairs) => onChange(mapOf(pairs)),
  });

  function rowOf({ key, value: pair, at, focusTurn, change, remove }: Row<Pair>, index: number): ReactNode {
    const own = pair.name.trim();
    const place = `${noun} ${index + 1}`;
    const isTwice = own !== '' && rows.slice(0, index).some((row) => row.value.name.trim() === own);
    const problemOf = (path: string, text: string): string | undefined =>
      at < 0 ? undefined : form.problemOf(path, text);
    const cell = {
      label: `${value.heading} of ${place}`,
      value: pair.value,
      problem: value.field && problemOf(`${field}.${own}.${value.field}`, pair.value),
    };
    return (
      <EditorRow key={key} name={place} focusTurn={focusTurn} onRemove={remove}>
        <TextField
          label={`${name.heading} of ${place}`}
          placeholder={name.example}
          value={pair.name}
          problem={isTwice ? GIVEN_TWICE : problemOf(`${field}.${own}`, own)}
          holdsForm={isTwice}
          onChange={(text) => change({ name: text })}
        />
        {value.options ? (
          <Select {...cell} options={value.options} onChange={(id) => change({ value: String(id) })} />
        ) : (
          <TextField {...cell} placeholder={value.example} onChange={(text) => change({ value: text })} />
        )}
      </EditorRow>
    );
  }

  return (
    <RowsEditor
      title={title}
      help={help}
      columns={[
        [name.heading, '1fr'],
        [value.heading, value.options ? '120px' : '1fr'],
      ]}
      problem={form.problemOf(field)}
      addLabel={`Add a ${noun}`}
      onAdd={add}
    >
      {rows.map(rowOf)}
    </RowsEditor>
  );
}
