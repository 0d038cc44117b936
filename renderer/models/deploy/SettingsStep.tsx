import type { ReactNode } from 'react';
import type { ApplicationView } from '../../../shared/models/views.ts';
import { TextField } from '../../ui/TextField.tsx';
import { StepForm } from '../../wizard/StepFrame.tsx';
import { ConfigFields, TrustField } from '../forms/ConfigFields.tsx';
import { credentialProblems } from '../forms/CredentialFields.tsx';
import { Refusal } from '../../forms/Refusal.tsx';
import { Fields, Section } from '../../forms/Section.tsx';
import { configProblems, hasAny, unitsProblem } from '../forms/values.ts';
import { useCheck } from '../wizard/use-check.ts';
import type { Exits } from '../wizard/Wizard.tsx';
import { deployRequest, imageProblem, nameProblem, type DeployDraft } from './draft.ts';
import { ImageFields } from './ImageFields.tsx';

interface Props extends Exits {
  draft: DeployDraft;
  applications: ApplicationView[];
  onChange: (change: Partial<DeployDraft>) => void;
  onNext: () => void;
}

export function SettingsStep({ draft, applications, onChange, onNext, ...exits }: Props): ReactNode {
  const { charm, present, images } = draft;
  const { options, resources } = charm.info;
  const problems = present ? {} : { name: nameProblem(draft.name, applications), units: unitsProblem(draft.units) };
  const hasProblems =
    hasAny(problems) ||
    hasAny(configProblems(options, draft.config)) ||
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
          <TextField
            label="Units"
            isRequired
            problem={isTried || draft.units ? problems.units : undefined}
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
      {Object.keys(images).length > 0 && (
        <Section title="Resources">
          {Object.entries(images).map(([name, image]) => (
            <ImageFields
              key={name}
              name={name}
              help={resources[name]?.description}
              value={image}
              showProblems={isTried}
              onChange={(change) => onChange({ images: { ...images, [name]: { ...image, ...change } } })}
            />
          ))}
        </Section>
      )}
      {!present?.trust && (
        <Section title="Access">
          <TrustField isSelected={draft.trust} onChange={(trust) => onChange({ trust })} />
        </Section>
      )}
    </StepForm>
  );
}
