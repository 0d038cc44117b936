import type { ReactNode } from 'react';
import { Section } from '../forms/Section.tsx';
import { StorageChoice } from '../forms/StorageChoice.tsx';
import { chooseStorage, useDraft } from './draft.ts';

export function SecretsSection(): ReactNode {
  const storage = useDraft((draft) => draft.storage);
  return (
    <Section
      title="Where secrets are kept"
      intro="Slipway needs them for as long as it manages the cluster. They never go into an answers file."
    >
      <StorageChoice value={storage} onChange={chooseStorage} />
    </Section>
  );
}
