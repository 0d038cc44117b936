import { Layers, Package } from 'lucide-react';
import type { ReactNode } from 'react';
import { AGENT_VERSION } from '../../../shared/common/models/agent-image.ts';
import type { RequestBody } from '../../../shared/common/requests.ts';
import { ChoiceCards } from '../../fields/ChoiceCards.tsx';
import { TextField } from '../../fields/TextField.tsx';
import { Fields } from '../../forms/Section.tsx';
import { useProblems } from '../../forms/use-problems.ts';
import { StepForm, type Exits } from '../../forms/wizard/StepForm.tsx';
import type { OpenModel } from '../LiveModel.tsx';

/** Stands for the model's own operator. No application can have this name. */
const THE_MODEL = '*';

function isJujus({ summary, applications }: OpenModel, application: string | undefined): boolean {
  return (applications.find(({ name }) => name === application) ?? summary).madeBy === 'juju';
}

/** Slipway's own version is no use to an operator that Juju made. */
export function requestFor(
  model: OpenModel,
  application: string | undefined,
): RequestBody<'upgrade-model' | 'upgrade-operator'> {
  const version = isJujus(model, application) ? '' : AGENT_VERSION;
  return application
    ? { operation: 'upgrade-operator', application, version }
    : { operation: 'upgrade-model', version };
}

interface Props extends Exits {
  model: OpenModel;
  request: RequestBody<'upgrade-model' | 'upgrade-operator'>;
  onChange: (request: RequestBody<'upgrade-model' | 'upgrade-operator'>) => void;
  onNext: () => void;
}

export function VersionStep({ model, request, onChange, onNext, ...exits }: Props): ReactNode {
  const problem = request.version.trim() === '' ? 'Give a version, such as 3.6.1.' : undefined;
  const { isTried, passes } = useProblems(problem !== undefined);
  const ofJuju = isJujus(model, request.application);
  const runs = (version: string, madeBy: string): string =>
    `Runs ${version}${madeBy === 'juju' ? ' · made by Juju' : ''}`;

  // An arrow key chooses every operator that it passes, so a version that was typed stays.
  function choose(value: string): void {
    const usual = requestFor(model, value === THE_MODEL ? undefined : value);
    const isTyped = request.version !== requestFor(model, request.application).version;
    onChange(isTyped ? { ...usual, version: request.version } : usual);
  }

  return (
    <StepForm
      {...exits}
      title="Which operator, and to which version?"
      intro="You see the plan before anything is changed."
      next={{ children: 'Show plan' }}
      onNext={() => passes() && onNext()}
    >
      <ChoiceCards
        label="Operator"
        cards={[
          {
            value: THE_MODEL,
            icon: Layers,
            title: model.ref.model,
            note: 'Model',
            detail: runs(model.summary.version, model.summary.madeBy),
          },
          ...model.applications.map(({ name, operator, madeBy }) => ({
            value: name,
            icon: Package,
            title: name,
            note: 'Application',
            detail: runs(operator.version, madeBy),
          })),
        ]}
        value={request.application ?? THE_MODEL}
        onChange={choose}
      />
      <Fields>
        <TextField
          label="Version"
          help={
            ofJuju
              ? 'Its Juju controller’s version. It is only retagged, and stays on Juju’s images.'
              : `This Slipway brings ${AGENT_VERSION}. Any other must be pullable or loaded.`
          }
          isRequired
          problem={isTried ? problem : undefined}
          value={request.version}
          onChange={(version) => onChange({ ...request, version, force: false })}
        />
        {ofJuju && request.application !== undefined && (
          <TextField
            label="Base"
            placeholder="ubuntu@20.04"
            help="Used only if the operator has no juju-init container yet."
            value={request.base ?? ''}
            onChange={(base) => onChange({ ...request, base: base.trim() || undefined })}
          />
        )}
      </Fields>
    </StepForm>
  );
}
