import type { ReactNode } from 'react';
import { readCount, UNITS } from '../../../shared/common/counts.ts';
import { pythonFor } from '../../../shared/common/models/bases.ts';
import type { CharmInfo } from '../../../shared/common/models/charm.ts';
import { quantityOf } from '../../../shared/common/models/storage.ts';
import type { ApplicationView } from '../../../shared/common/models/views.ts';
import { CountField } from '../../fields/CountField.tsx';
import type { FieldProps } from '../../fields/field-props.ts';
import { TextField } from '../../fields/TextField.tsx';
import { Refusal } from '../../forms/Refusal.tsx';
import { Fields, Section } from '../../forms/Section.tsx';
import { StepForm, type Exits } from '../../forms/wizard/StepForm.tsx';
import { formatCount } from '../../ui/format.ts';
import { ConfigFields, TrustField } from '../forms/ConfigFields.tsx';
import { credentialProblems } from '../forms/CredentialFields.tsx';
import { useCheck } from '../forms/use-check.ts';
import { configProblems, hasAny } from '../forms/values.ts';
import styles from './CharmStep.module.css';
import { deployRequest, imageProblem, nameProblem, type DeployDraft } from './draft.ts';
import { ResourceFields } from './ResourceFields.tsx';
import { type StorageDraft, storageProblems } from './storage-draft.ts';

interface Props extends Exits {
  draft: DeployDraft;
  applications: ApplicationView[];
  onChange: (change: Partial<DeployDraft>) => void;
  onNext: () => void;
}

export function SettingsStep({ draft, applications, onChange, onNext, ...exits }: Props): ReactNode {
  const { charm, present, images, storage } = draft;
  const { options } = charm.info;
  const problems = present ? {} : { name: nameProblem(draft.name, applications) };
  const units = readCount(draft.units, UNITS);
  const hasProblems =
    hasAny(problems) ||
    hasAny(configProblems(options, draft.config)) ||
    Object.entries(storage).some(([name, typed]) => hasAny(storageProblems(charm.info, name, typed))) ||
    Object.values(images).some((image) => imageProblem(image) ?? hasAny(credentialProblems(image)));
  const { isTried, failure, submit } = useCheck(deployRequest(draft), hasProblems, onNext);

  return (
    <StepForm {...exits} title={`Set up ${charm.info.name}`} intro={charm.info.summary} onNext={submit}>
      <Refusal title="These settings cannot be used" failure={failure} />
      {!present && (
        <Fields>
          <TextField
            label="Application name"
            isRequired
            problem={problems.name}
            value={draft.name}
            onChange={(name) => onChange({ name })}
          />
          <CountField
            label="Units"
            help={units === undefined ? undefined : `Starts ${formatCount(units, 'unit')}.`}
            range={UNITS}
            value={draft.units}
            onChange={(units) => onChange({ units })}
          />
        </Fields>
      )}
      {Object.keys(options).length > 0 && (
        <Section title="Configuration">
          <ConfigFields options={options} texts={draft.config} onChange={(config) => onChange({ config })} />
        </Section>
      )}
      <ResourceFields draft={draft} showProblems={isTried} onChange={onChange} />
      {Object.keys(storage).length > 0 && (
        <Section title="Storage" intro="Each unit gets its own volumes. Their size and class are fixed from then on.">
          {Object.entries(storage).map(([name, value]) => (
            <StorageFields
              key={name}
              charm={charm.info}
              name={name}
              value={value}
              showProblems={isTried}
              onChange={(typed) => onChange({ storage: { ...storage, [name]: typed } })}
            />
          ))}
        </Section>
      )}
      <Section title="Hooks">
        <TextField
          label="Base image"
          help="What the charm’s own code runs on. Name an image only if it needs more than Slipway’s has."
          placeholder={present?.baseImage ?? `Slipway’s, with Python ${pythonFor(charm.info)}`}
          value={draft.baseImage}
          onChange={(baseImage) => onChange({ baseImage })}
        />
      </Section>
      {!present?.trust && (
        <Section title="Access">
          <TrustField isSelected={draft.trust} onChange={(trust) => onChange({ trust })} />
        </Section>
      )}
    </StepForm>
  );
}

interface StorageFieldsProps {
  charm: CharmInfo;
  name: string;
  value: StorageDraft;
  showProblems: boolean;
  onChange: (value: StorageDraft) => void;
}

function StorageFields({ charm, name, value, showProblems, onChange }: StorageFieldsProps): ReactNode {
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
