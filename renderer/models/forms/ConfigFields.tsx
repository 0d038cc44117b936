import type { ReactNode } from 'react';
import type { ConfigOption } from '../../../shared/common/models/charm.ts';
import { looksSecret } from '../../../shared/common/masking.ts';
import type { Options } from '../../../shared/common/models/config.ts';
import { Checkbox } from '../../fields/Checkbox.tsx';
import { LongTextField } from '../../fields/LongTextField.tsx';
import { Fields, TypedLabel } from '../../forms/Section.tsx';
import { configProblems, type Texts } from './values.ts';

const TYPE_NAMES: Record<ConfigOption['type'], string> = {
  string: 'text',
  int: 'whole number',
  float: 'number',
  boolean: 'on or off',
  secret: 'secret URI',
};

function describeBlank(description: string, fallback: ConfigOption['default']): string {
  const effect = fallback === undefined ? 'it is unset' : `it is the charm’s default, ${fallback}`;
  return `Left empty, ${effect}. ${description}`;
}

/** A field for each of a charm's options. The switches come last, so that they line up with each other. */
export function ConfigFields(props: { options: Options; texts: Texts; onChange: (texts: Texts) => void }): ReactNode {
  const { options, texts, onChange } = props;
  const problems = configProblems(options, texts);
  const { typed, switched } = Object.groupBy(Object.entries(options), ([, { type }]) =>
    type === 'boolean' ? 'switched' : 'typed',
  );
  return (
    <>
      {typed && (
        <Fields>
          {typed.map(([name, { type, description, default: fallback }]) => (
            <LongTextField
              key={name}
              label={<TypedLabel name={name} type={TYPE_NAMES[type]} />}
              help={
                type !== 'string' && texts[name]?.trim() === '' ? describeBlank(description, fallback) : description
              }
              placeholder={type === 'string' ? undefined : fallback?.toString()}
              problem={problems[name]}
              isSecret={type === 'string' && looksSecret(name)}
              value={texts[name] ?? ''}
              onChange={(text) => onChange({ ...texts, [name]: text })}
            />
          ))}
        </Fields>
      )}
      {switched && (
        <Fields>
          {switched.map(([name, { description }]) => (
            <Checkbox
              key={name}
              label={name}
              help={description}
              isSelected={texts[name] === 'true'}
              onChange={(isOn) => onChange({ ...texts, [name]: String(isOn) })}
            />
          ))}
        </Fields>
      )}
    </>
  );
}

export function TrustField(props: { isSelected: boolean; onChange: (isSelected: boolean) => void }): ReactNode {
  return (
    <Checkbox
      label="Trust this charm"
      help="Lets it use the whole cluster and its hosts. Most charms do not need this, and it cannot be taken back."
      {...props}
    />
  );
}
