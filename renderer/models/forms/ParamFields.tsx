import type { ReactNode } from 'react';
import { ownValue } from '../../../shared/common/maps.ts';
import { looksSecret } from '../../../shared/common/masking.ts';
import type { CharmAction } from '../../../shared/common/models/charm.ts';
import { Checkbox } from '../../fields/Checkbox.tsx';
import { LongTextField } from '../../fields/LongTextField.tsx';
import { Select } from '../../fields/Select.tsx';
import { Fields, TypedLabel } from '../../forms/Section.tsx';
import type { Problems, Texts } from './values.ts';

const TYPE_NAMES: Texts = { string: 'text', integer: 'whole number', array: 'JSON list', object: 'JSON map' };

const asText = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

interface Props {
  action: CharmAction;
  texts: Texts;
  problems: Problems;
  onChange: (texts: Texts) => void;
}

/** A field for each of an action's parameters, chosen by its JSON Schema. One that is left empty takes its default. */
export function ParamFields({ action, texts, problems, onChange }: Props): ReactNode {
  const fields = Object.entries(action.params).map(([name, schema]) => {
    const text = ownValue(texts, name) ?? '';
    const change = (to: string): void => onChange({ ...texts, [name]: to });
    const help = asText(schema.description);
    const fallback = asText(schema.default);
    const problem = ownValue(problems, name);
    if (schema.type === 'boolean') {
      const isSelected = (text || fallback) === 'true';
      return (
        <Checkbox
          key={name}
          label={name}
          help={problem ?? help}
          isSelected={isSelected}
          onChange={(on) => change(String(on))}
        />
      );
    }
    if (Array.isArray(schema.enum))
      return (
        <Select
          key={name}
          help={help}
          problem={problem}
          label={name}
          options={schema.enum.map(asText).map((id) => ({ id, label: id }))}
          summary={text || fallback || 'Choose one'}
          value={text || fallback || null}
          onChange={(key) => change(String(key))}
        />
      );
    const type = ownValue(TYPE_NAMES, asText(schema.type)) ?? asText(schema.type);
    const kind = [type, action.required.includes(name) && 'required'].filter(Boolean).join(', ');
    return (
      <LongTextField
        key={name}
        label={<TypedLabel name={name} type={kind} />}
        help={help}
        placeholder={fallback}
        problem={problem}
        isSecret={looksSecret(name)}
        value={text}
        onChange={change}
      />
    );
  });
  return fields.length > 0 && <Fields>{fields}</Fields>;
}
