import { useState, type ReactNode } from 'react';
import { TextField } from '../../fields/TextField.tsx';
import styles from '../../forms/forms.module.css';
import { TypedLabel } from '../../forms/Section.tsx';
import { Disclosure } from '../../ui/Disclosure.tsx';
import { CredentialFields, credentialProblems } from '../forms/CredentialFields.tsx';
import { hasAny } from '../forms/values.ts';
import { imageProblem, type ImageDraft } from './draft.ts';

interface Props {
  name: string;
  help: string | undefined;
  value: ImageDraft;
  showProblems: boolean;
  onChange: (change: Partial<ImageDraft>) => void;
}

export function ImageFields({ name, help, value, showProblems, onChange }: Props): ReactNode {
  const [isExpanded, setIsExpanded] = useState(value.username !== '');
  return (
    <div>
      <TextField
        label={<TypedLabel name={name} type="OCI image" />}
        help={help}
        placeholder={
          value.fallback ?? (value.isSupplied ? 'The one on Charmhub' : 'e.g. registry.example.com/team/web:1.2')
        }
        isRequired={!value.fallback && !value.isSupplied}
        problem={showProblems ? imageProblem(value) : undefined}
        value={value.image}
        onChange={(image) => onChange({ image })}
      />
      <Disclosure
        label="Registry credentials"
        size="small"
        isExpanded={isExpanded || (showProblems && hasAny(credentialProblems(value)))}
        onExpandedChange={setIsExpanded}
      >
        <div className={styles.advanced}>
          <CredentialFields value={value} showProblems={showProblems} onChange={onChange} />
        </div>
      </Disclosure>
    </div>
  );
}
