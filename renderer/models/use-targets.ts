import { useApp } from '../state/app.ts';
import { attempt } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { chooseTarget, useModels } from './navigation.ts';
import { targetChoices, targetKey, type TargetChoice } from './targets.ts';

export interface Targets {
  isLoaded: boolean;
  choices: TargetChoice[];
  /** Defaults only to one of Slipway's clusters: any request to a context may run its exec credential plugin. */
  chosen: TargetChoice | undefined;
  /** Why a kubeconfig cannot be read. */
  problems: string[];
  choose: (key: unknown) => void;
  openKubeconfig: () => Promise<void>;
}

export function useTargets(): Targets {
  const clusters = useApp((state) => state.clusters) ?? [];
  const target = useModels((state) => state.target);
  const { result, value: sources = [], refetch } = useQuery('contexts.list', undefined);
  const choices = targetChoices(clusters, sources);
  return {
    isLoaded: result !== undefined,
    choices,
    chosen:
      choices.find(({ key }) => target && key === targetKey(target)) ??
      choices.find((choice) => 'cluster' in choice.target),
    problems: sources.flatMap(({ problem }) => problem ?? []),
    choose(key): void {
      const choice = choices.find((one) => one.key === key);
      if (choice) chooseTarget(choice.target);
    },
    openKubeconfig: () =>
      attempt('contexts.open', undefined, (source) => {
        if (!source) return;
        const context = source.contexts.find(({ current }) => current) ?? source.contexts[0];
        chooseTarget({ kubeconfig: source.kubeconfig, context: context?.name });
        refetch();
      }),
  };
}
