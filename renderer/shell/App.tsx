import type { ReactNode } from 'react';
import { CloudDialogs } from '../cloud/CloudDialogs.tsx';
import { ClusterScreen } from '../cluster/ClusterScreen.tsx';
import { DeleteDialog } from '../cluster/DeleteDialog.tsx';
import { HelpDialogs } from '../help/HelpDialogs.tsx';
import { HistoryScreen } from '../history/HistoryScreen.tsx';
import { PastRunScreen } from '../history/PastRunScreen.tsx';
import { HomeScreen } from '../home/HomeScreen.tsx';
import { ModelScreens } from '../models/ModelScreens.tsx';
import { RunScreen } from '../run/RunScreen.tsx';
import { SettingsScreen } from '../settings/SettingsScreen.tsx';
import { useApp } from '../state/app.ts';
import { useRoute, type Route } from '../state/route.ts';
import { Toasts } from '../ui/Toasts.tsx';
import { WizardScreen } from '../wizard/WizardScreen.tsx';
import styles from './App.module.css';
import { Broken, ErrorBoundary } from './ErrorBoundary.tsx';
import { Sidebar } from './Sidebar.tsx';
import { useFocusRescue } from './use-focus-rescue.ts';

/** The inner boundary keeps the sidebar when a screen fails. This one is for the sidebar and the dialogs. */
export function App(): ReactNode {
  return (
    <ErrorBoundary>
      <Shell />
    </ErrorBoundary>
  );
}

function Shell(): ReactNode {
  const { route } = useRoute();
  const failure = useApp((state) => state.failure);
  const isLoaded = useApp(({ info, clusters, ownRuns }) => Boolean(info && clusters && ownRuns));
  useFocusRescue();

  return (
    <div className={styles.app}>
      <Sidebar />
      <main className={styles.main} aria-busy={!isLoaded && !failure}>
        <ErrorBoundary key={JSON.stringify({ ...route, tab: undefined })}>
          {failure ? <Broken failure={failure} /> : isLoaded && <Screen route={route} />}
        </ErrorBoundary>
      </main>
      <DeleteDialog />
      <CloudDialogs />
      <HelpDialogs />
      <Toasts />
    </div>
  );
}

function Screen({ route }: { route: Route }): ReactNode {
  switch (route.screen) {
    case 'home':
      return <HomeScreen />;
    case 'wizard':
      return <WizardScreen />;
    case 'run':
      return <RunScreen name={route.name} />;
    case 'cluster':
      return <ClusterScreen name={route.name} tab={route.tab ?? 'overview'} />;
    case 'history':
      return <HistoryScreen />;
    case 'past-run':
      return <PastRunScreen id={route.id} />;
    case 'settings':
      return <SettingsScreen />;
    default:
      return <ModelScreens route={route} />;
  }
}
