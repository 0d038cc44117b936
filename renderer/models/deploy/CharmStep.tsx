import { useState, type ReactNode } from 'react';
import type { Failure } from '../../../shared/common/errors.ts';
import type { Deployable } from '../../../shared/common/ipc/models.ts';
import { Refusal } from '../../forms/Refusal.tsx';
import { useSubmit } from '../../forms/use-submit.ts';
import { StepForm, type Exits } from '../../forms/wizard/StepForm.tsx';
import { call } from '../../state/bridge.ts';
import { Tabs } from '../../ui/Tabs.tsx';
import { CharmhubCharms, type StoreChoice } from './CharmhubCharms.tsx';
import { LocalCharms } from './LocalCharms.tsx';

/** Kept by the wizard, so that Back finds this page as it was left. */
export interface Source {
  place: 'computer' | 'charmhub';
  local?: Deployable;
  store: StoreChoice;
}

interface Props extends Exits {
  source: Source;
  /** For a refresh: the name that the chosen charm must have. */
  versionOf: string | undefined;
  onChange: (change: Partial<Source>) => void;
  onNext: (chosen: Deployable) => void;
}

function mismatchOf(chosen: Deployable, versionOf: string | undefined): Failure | undefined {
  if (versionOf === undefined || ('info' in chosen && chosen.info.name === versionOf)) return undefined;
  const what = 'info' in chosen ? `"${chosen.info.name}"` : 'a bundle';
  return { code: 'usage', message: `It is ${what}, not a version of "${versionOf}".`, remedy: 'Deploy it instead.' };
}

export function CharmStep({ source, versionOf, onChange, onNext, ...exits }: Props): ReactNode {
  const { place, local, store } = source;
  const [failure, setFailure] = useState<Failure>();
  const download = useSubmit();
  const isChosen = place === 'computer' ? local !== undefined : Boolean(store.name && store.channel);

  function ifItFits(chosen: Deployable, accept: (chosen: Deployable) => void): void {
    const refusal = mismatchOf(chosen, versionOf);
    setFailure(refusal);
    if (!refusal) accept(chosen);
  }

  function next(): void {
    const { name, channel } = store;
    if (place === 'computer') return local && onNext(local);
    if (!name || !channel) return;
    void download.submit(call('charmhub.read', { name, channel }), (charm) => ifItFits(charm, onNext));
  }

  const onComputer = (
    <LocalCharms
      chosen={local}
      fits={(example) => !mismatchOf(example, versionOf)}
      onChoose={(chosen) => ifItFits(chosen, () => onChange({ local: chosen }))}
      onFailure={setFailure}
    />
  );
  const onCharmhub = (
    <CharmhubCharms choice={store} canSearch={!versionOf} onChange={(choice) => onChange({ store: choice })} />
  );

  return (
    <StepForm
      {...exits}
      title={versionOf ? `Which version of ${versionOf}?` : 'Which charm?'}
      intro={
        versionOf
          ? 'Its settings and relations carry over.'
          : 'Choose a Kubernetes charm, or a bundle of several with their relations.'
      }
      next={{
        isDisabled: !isChosen,
        isPending: download.isPending,
        children: download.isPending ? 'Downloading…' : undefined,
      }}
      onNext={next}
    >
      <Refusal title="That cannot be used" failure={failure ?? (place === 'charmhub' ? download.refusal : undefined)} />
      <Tabs
        label="Where from"
        tabs={[
          { id: 'computer', label: 'This computer', content: onComputer },
          { id: 'charmhub', label: 'Charmhub', content: onCharmhub },
        ]}
        selected={place}
        isDisabled={download.isPending}
        onSelect={(id) => {
          setFailure(undefined);
          onChange({ place: id });
        }}
      />
    </StepForm>
  );
}
