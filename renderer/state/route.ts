import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { ModelRef } from '../../shared/common/models/views.ts';

export type ClusterTab = 'overview' | 'processes' | 'logs' | 'last-run';

export type ModelTab = 'applications' | 'relations' | 'hooks' | 'operators' | 'logs';

export type ModelRoute =
  | { screen: 'models' }
  | { screen: 'add-model' }
  | { screen: 'model'; ref: ModelRef; tab?: ModelTab }
  /** With an application, it refreshes that one. */
  | { screen: 'deploy'; ref: ModelRef; application?: string }
  | { screen: 'upgrade'; ref: ModelRef; application?: string }
  | { screen: 'model-run'; ref: ModelRef; id: string };

export type Route =
  | ModelRoute
  | { screen: 'home' }
  | { screen: 'wizard' }
  | { screen: 'settings' }
  | { screen: 'history' }
  | { screen: 'past-run'; id: string }
  | { screen: 'run'; name: string }
  | { screen: 'cluster'; name: string; tab?: ClusterTab };

/** Kept in session storage, so that a reloaded window is where it was. */
export const useRoute = create<{ route: Route }>()(
  persist((): { route: Route } => ({ route: { screen: 'home' } }), {
    name: 'route',
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function navigate(route: Route): void {
  useRoute.setState({ route });
}

export const goHome = (): void => navigate({ screen: 'home' });
export const showHistory = (): void => navigate({ screen: 'history' });
export const openCluster = (name: string): void => navigate({ screen: 'cluster', name });
export const openRun = (name: string): void => navigate({ screen: 'run', name });
