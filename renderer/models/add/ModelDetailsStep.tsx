import { useState, type ReactNode } from 'react';
import { modelNameProblem } from '../../../shared/common/models/names.ts';
import { Checkbox } from '../../fields/Checkbox.tsx';
import { TextField } from '../../fields/TextField.tsx';
import styles from '../../forms/forms.module.css';
import { Fields, Section } from '../../forms/Section.tsx';
import { StepForm, type Exits } from '../../forms/wizard/StepForm.tsx';
import { Disclosure } from '../../ui/Disclosure.tsx';
import { CredentialFields, credentialProblems } from '../forms/CredentialFields.tsx';
import { useCheck } from '../forms/use-check.ts';
import { hasAny } from '../forms/values.ts';
import { addRequest, type ModelDraft } from './draft.ts';

interface Props extends Exits {
  takesImages: boolean;
  draft: ModelDraft;
  onChange: (change: Partial<ModelDraft>) => void;
  onNext: () => void;
}

export function ModelDetailsStep({ takesImages, draft, onChange, onNext, ...exits }: Props): ReactNode {
  const request = addRequest(draft);
  const needsRepository = !takesImages || draft.username.trim() !== '';
  const problems = {
    name: draft.name === '' ? 'Give the model a name.' : modelNameProblem(draft.name),
    repository:
      needsRepository && !request.repository ? 'Name a repository that the cluster can pull from.' : undefined,
    ...credentialProblems(draft),
  };
  const { isTried, failure, submit } = useCheck(request, hasAny(problems), onNext);
  const [isExpanded, setIsExpanded] = useState(Boolean(request.storageClass ?? (takesImages && request.repository)));
  const hidesProblem = takesImages && isTried && (failure !== undefined || hasAny({ ...problems, name: undefined }));

  const registry = (
    <>
      <TextField
        label="Image repository"
        placeholder="e.g. registry.example.com/team"
        help={takesImages ? 'Leave it empty: this cluster gets the images directly.' : 'One that you can push to.'}
        isRequired={!takesImages}
        problem={failure ? `${failure.message} ${failure.remedy}` : isTried ? problems.repository : undefined}
        value={draft.repository}
        onChange={(repository) => onChange({ repository })}
      />
      {!takesImages && <div />}
      <CredentialFields value={draft} showProblems={isTried} onChange={onChange} />
      <Checkbox
        label="The repository already holds the images"
        help="Slipway then pushes nothing."
        isSelected={draft.skipPush}
        onChange={(skipPush) => onChange({ skipPush })}
      />
    </>
  );

  return (
    <StepForm
      {...exits}
      title="Name the model"
      intro={
        takesImages ? 'A name is all that this cluster needs.' : 'This cluster also needs a place to pull images from.'
      }
      onNext={submit}
    >
      <Fields>
        <TextField
          label="Name"
          help="Also its namespace. Lowercase letters, digits and hyphens."
          autoFocus
          isRequired
          problem={isTried || /[^a-z\d-]/.test(draft.name) ? problems.name : undefined}
          value={draft.name}
          onChange={(name) => onChange({ name })}
        />
      </Fields>
      {!takesImages && (
        <Section title="Images" intro="Slipway pushes its operator and base images there, and the cluster pulls them.">
          <Fields>{registry}</Fields>
        </Section>
      )}
      <Disclosure label="Advanced" isExpanded={isExpanded || hidesProblem} onExpandedChange={setIsExpanded}>
        <div className={styles.advanced}>
          <TextField
            label="Storage class"
            placeholder="The cluster’s default"
            help="For the volume that holds the model’s charms."
            value={draft.storageClass}
            onChange={(storageClass) => onChange({ storageClass })}
          />
          {takesImages && registry}
        </div>
      </Disclosure>
    </StepForm>
  );
}
