import { type ReactNode, useState } from 'react';
import { PathField } from '../../fields/PathField.tsx';
import { TextField } from '../../fields/TextField.tsx';
import styles from '../../forms/forms.module.css';
import { Section, TypedLabel } from '../../forms/Section.tsx';
import { Disclosure } from '../../ui/Disclosure.tsx';
import { CredentialFields, credentialProblems } from '../forms/CredentialFields.tsx';
import { hasAny } from '../forms/values.ts';
import { comesFromStore, type DeployDraft, type ImageDraft, imageProblem } from './draft.ts';

interface Props {
  draft: DeployDraft;
  showProblems: boolean;
  onChange: (change: Partial<DeployDraft>) => void;
}

export function ResourceFields({ draft, showProblems, onChange }: Props): ReactNode {
  const { charm, present, images, files } = draft;
  const { resources } = charm.info;
  if (Object.keys(resources).length === 0) return null;
  const otherwise = (file: string): string | undefined => {
    if (comesFromStore(charm, present, file)) return 'The one on Charmhub';
    return present && Object.hasOwn(present.files, file) ? 'The one that it has now' : undefined;
  };
  return (
    <Section title="Resources">
      {Object.entries(images).map(([name, image]) => (
        <ImageFields
          key={name}
          name={name}
          help={resources[name]?.description}
          value={image}
          showProblems={showProblems}
          onChange={(change) => onChange({ images: { ...images, [name]: { ...image, ...change } } })}
        />
      ))}
      {Object.entries(files).map(([name, path]) => (
        <PathField
          key={name}
          label={name}
          help={resources[name]?.description}
          placeholder={otherwise(name)}
          value={path}
          onChange={(chosen) => onChange({ files: { ...files, [name]: chosen } })}
        />
      ))}
    </Section>
  );
}

interface ImageFieldsProps {
  name: string;
  help: string | undefined;
  value: ImageDraft;
  showProblems: boolean;
  onChange: (change: Partial<ImageDraft>) => void;
}

function ImageFields({ name, help, value, showProblems, onChange }: ImageFieldsProps): ReactNode {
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
