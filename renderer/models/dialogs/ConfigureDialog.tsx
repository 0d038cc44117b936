import { useState, type ReactNode } from 'react';
import type { ApplicationView } from '../../../shared/common/models/views.ts';
import { Section } from '../../forms/Section.tsx';
import { useProblems } from '../../forms/use-problems.ts';
import { ConfigFields, TrustField } from '../forms/ConfigFields.tsx';
import { configChanges, configProblems, configTexts, hasAny } from '../forms/values.ts';
import { useStarter } from '../runs.ts';
import { ModelFormDialog, type DialogProps } from './ModelFormDialog.tsx';

interface Props extends DialogProps {
  name: string;
  wanted: NonNullable<ApplicationView['wanted']>;
}

export function ConfigureDialog({ name, wanted, ...dialog }: Props): ReactNode {
  // The application as it was on opening, so that only the edits made here are sent, whatever others change meanwhile.
  const [{ charm, config }] = useState(wanted);
  const [texts, setTexts] = useState(() => configTexts(charm.options, config));
  const [trust, setTrust] = useState(false);
  const { passes } = useProblems(hasAny(configProblems(charm.options, texts)));
  const { start, isPending, refusal } = useStarter(dialog.model.ref, dialog.onClose);
  const { set, reset } = configChanges(charm.options, config, texts);
  const isChanged = trust || reset.length > 0 || Object.keys(set).length > 0;

  return (
    <ModelFormDialog
      {...dialog}
      title={`Configure ${name}`}
      intro={Object.keys(charm.options).length === 0 ? 'This charm has no options.' : undefined}
      isWide
      refusal={refusal}
      submit={{ children: 'Apply', isPending, isDisabled: !isChanged }}
      onSubmit={() => passes() && start({ operation: 'configure', application: name, set, reset, trust })}
    >
      <ConfigFields options={charm.options} texts={texts} onChange={setTexts} />
      {!wanted.trust && (
        <Section title="Access">
          <TrustField isSelected={trust} onChange={setTrust} />
        </Section>
      )}
    </ModelFormDialog>
  );
}
