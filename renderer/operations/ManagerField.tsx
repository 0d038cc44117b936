import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { Select } from '../fields/Select.tsx';
import { targetChoices, targetKey } from '../models/targets.ts';
import { useApp } from '../state/app.ts';
import { attempt } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/Button.tsx';
import styles from './operations.module.css';

export type Manager = { cluster: string } | { kubeconfig: string; context?: string };

interface Props {
  /** The cluster that is being moved. */
  except: string;
  problem?: string;
  value: Manager | undefined;
  onChange: (manager: Manager | undefined) => void;
}

/** One of Slipway's clusters, or a context in a kubeconfig that the user opens. */
export function ManagerField({ except, problem, value, onChange }: Props): ReactNode {
  const clusters = useApp((state) => state.clusters) ?? [];
  const { value: sources = [], refetch } = useQuery('contexts.list', undefined);
  const opened = sources.filter(({ kubeconfig }) => kubeconfig !== undefined);
  const choices = targetChoices(
    clusters.filter(({ name }) => name !== except),
    opened,
  );

  function choose(key: unknown): void {
    const target = choices.find((choice) => choice.key === key)?.target;
    if (!target) return;
    if ('cluster' in target) onChange(target);
    else if (target.kubeconfig) onChange({ kubeconfig: target.kubeconfig, context: target.context });
  }

  const open = (): Promise<void> =>
    attempt('contexts.open', undefined, (source) => {
      if (!source?.kubeconfig) return;
      // The cloud credentials go to this cluster, so the user must choose among several contexts, current or not.
      const [only, another] = source.contexts;
      onChange(only && !another ? { kubeconfig: source.kubeconfig, context: only.name } : undefined);
      refetch();
    });

  return (
    <div className={styles.manager}>
      <Select
        label="Management cluster"
        placeholder={choices.length > 0 ? 'Choose one' : 'Open its kubeconfig'}
        options={choices.map(({ key, name, server }) => ({ id: key, label: `${name} at ${server}` }))}
        problem={problem}
        value={value ? targetKey(value) : null}
        onChange={choose}
      />
      <Button icon={FolderOpen} onPress={open}>
        Open a kubeconfig
      </Button>
    </div>
  );
}
