import type { ReactNode } from 'react';
import { PathField } from '../../fields/PathField.tsx';
import { Section } from '../../forms/Section.tsx';
import { comesFromStore, type DeployDraft } from './draft.ts';
import { ImageFields } from './ImageFields.tsx';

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
