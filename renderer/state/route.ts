import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';

export type ClusterTab = 'overview' | 'processes' | 'logs' | 'last-run';

export type Route =
  | { screen: 'home' }
  | { screen: 'wizard' }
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
export const openCluster = (name: string): void => navigate({ screen: 'cluster', name });
export const openRun = (name: string): void => navigate({ screen: 'run', name });
