import type { ReactNode } from 'react';
import type { CharmInfo } from '../../../shared/common/models/charm.ts';
import { quantityOf } from '../../../shared/common/models/storage.ts';
import type { FieldProps } from '../../fields/field-props.ts';
import { TextField } from '../../fields/TextField.tsx';
import styles from './CharmStep.module.css';
import { storageProblems, type StorageDraft } from './storage-draft.ts';

interface Props {
  charm: CharmInfo;
  name: string;
  value: StorageDraft;
  showProblems: boolean;
  onChange: (value: StorageDraft) => void;
}

export function StorageFields({ charm, name, value, showProblems, onChange }: Props): ReactNode {
  const { minimumSize, multiple } = charm.storage[name] ?? {};
  const problems = showProblems ? storageProblems(charm, name, value) : {};
  const field = (key: keyof StorageDraft): Pick<FieldProps, 'problem' | 'value' | 'onChange'> => ({
    problem: problems[key],
    value: value[key],
    onChange: (text) => onChange({ ...value, [key]: text }),
  });
  return (
    <div className={styles.storage}>
      <TextField label={`Size of ${name}`} placeholder={quantityOf(minimumSize).replace(/i$/, '')} {...field('size')} />
      <TextField label={`Storage class of ${name}`} placeholder="The cluster’s default" {...field('storageClass')} />
      {multiple && charm.layout === 'sidecar' && (
        <TextField label={`Volumes of ${name} for each unit`} placeholder={String(multiple.min)} {...field('count')} />
      )}
    </div>
  );
}
