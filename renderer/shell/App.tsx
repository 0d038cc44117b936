import type { ReactNode } from 'react';
import { HomeScreen } from '../home/HomeScreen.tsx';
import { useApp } from '../state/app.ts';
import { useRoute } from '../state/route.ts';
import { Toasts } from '../ui/Toasts.tsx';
import styles from './App.module.css';
import { Broken, ErrorBoundary } from './ErrorBoundary.tsx';
import { Sidebar } from './Sidebar.tsx';
import { useFocusRescue } from './use-focus-rescue.ts';
import { useScreens } from './use-screens.ts';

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
  const isHome = route.screen === 'home';
  const screens = useScreens(isLoaded || !isHome || Boolean(failure));
  const screen = isHome ? <HomeScreen /> : screens && <screens.Screen route={route} />;
  useFocusRescue();

  return (
    <div className={styles.app}>
      <Sidebar />
      <main className={styles.main} aria-busy={!(isLoaded && screen) && !failure}>
        <ErrorBoundary key={JSON.stringify({ ...route, tab: undefined })}>
          {failure ? <Broken failure={failure} /> : isLoaded && screen}
        </ErrorBoundary>
      </main>
      {screens && <screens.Dialogs />}
      <Toasts />
    </div>
  );
}
