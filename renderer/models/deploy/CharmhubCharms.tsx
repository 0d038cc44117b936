import { Package, Search } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { StoreCharmDetails } from '../../../shared/common/models/charmhub.ts';
import { ChoiceCards } from '../../fields/ChoiceCards.tsx';
import { Select } from '../../fields/Select.tsx';
import { TextField } from '../../fields/TextField.tsx';
import { Help } from '../../forms/Section.tsx';
import { useQuery } from '../../state/use-query.ts';
import { Button } from '../../ui/Button.tsx';
import { FailureNotice, Notice } from '../../ui/Notice.tsx';
import styles from './CharmStep.module.css';

export interface StoreChoice {
  /** What was last searched for. */
  query?: string;
  name?: string;
  channel?: string;
}

interface Props {
  choice: StoreChoice;
  /** False for a refresh, where the charm's name is already known. */
  canSearch: boolean;
  onChange: (choice: StoreChoice) => void;
}

export function CharmhubCharms({ choice, canSearch, onChange }: Props): ReactNode {
  const { query, name, channel } = choice;
  const [typed, setTyped] = useState(query ?? '');
  const search = (): void => onChange({ query: typed.trim() || undefined });
  function searchOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    search();
  }

  return (
    <>
      {canSearch && (
        <search className={styles.search} onKeyDownCapture={searchOnEnter}>
          <TextField label="Search Charmhub" placeholder="e.g. postgresql" value={typed} onChange={setTyped} />
          <Button icon={Search} onPress={search}>
            Search
          </Button>
        </search>
      )}
      {canSearch && !query && <Help>Slipway contacts Charmhub only once you search.</Help>}
      {query && <Results query={query} name={name} onChoose={(chosen) => onChange({ query, name: chosen })} />}
      {name && (
        <div className={styles.channel} data-sticky={canSearch || undefined}>
          <Channels name={name} channel={channel} onChoose={(chosen) => onChange({ ...choice, channel: chosen })} />
        </div>
      )}
    </>
  );
}

function Results(props: { query: string; name: string | undefined; onChoose: (name: string) => void }): ReactNode {
  const { query, name = '', onChoose } = props;
  const { result, refetch } = useQuery('charmhub.search', { query });
  if (!result) return <Notice tone="busy" title="Searching Charmhub" />;
  if (!result.ok) {
    const again = <Button onPress={refetch}>Try again</Button>;
    return <FailureNotice title="Charmhub cannot be searched" failure={result.failure} actions={again} />;
  }
  const found = result.value.filter(({ forMachines }) => !forMachines);
  if (found.length === 0) return <Notice tone="info" title={`No Kubernetes charm matches “${query}”`} />;
  const cards = found.map((charm) => ({
    value: charm.name,
    icon: Package,
    title: charm.name,
    note: charm.publisher && `by ${charm.publisher}`,
    detail: charm.summary,
  }));
  return <ChoiceCards label="Charms found" hideLabel cards={cards} value={name} onChange={onChoose} />;
}

/** A channel has a release for each base, and the store chooses among those. */
function channelOptions({ releases }: StoreCharmDetails): { id: string; label: string }[] {
  return [...Map.groupBy(releases, ({ channel }) => channel)].map(([id, all]) => ({
    id,
    label: `${id} · revision ${[...new Set(all.map(({ revision }) => revision))].join(' or ')}`,
  }));
}

function Channels(props: { name: string; channel?: string; onChoose: (channel: string) => void }): ReactNode {
  const { name, channel, onChoose } = props;
  const { value: charm, failure, refetch } = useQuery('charmhub.describe', { name });
  const options = charm ? channelOptions(charm) : [];
  const usual = options.find(({ id }) => id === charm?.defaultChannel) ?? options[0];
  const missing = channel === undefined ? usual?.id : undefined;
  const choose = useEffectEvent(onChoose);
  useEffect(() => void (missing && choose(missing)), [missing]);

  if (failure) {
    const again = <Button onPress={refetch}>Try again</Button>;
    return <FailureNotice title={`The channels of ${name} cannot be read`} failure={failure} actions={again} />;
  }
  if (charm && !usual) return <Notice tone="warn" title={`${name} has no release for this kind of computer`} />;
  return (
    <Select
      label={`Channel of ${name}`}
      placeholder={channel ?? 'Asking Charmhub…'}
      isDisabled={!charm}
      options={options}
      value={channel ?? null}
      onChange={(id) => onChoose(String(id))}
    />
  );
}
