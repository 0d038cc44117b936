import { type ReactNode, useEffect, useState } from 'react';
import { toFailure } from '../../shared/common/errors.ts';
import { HomeScreen } from '../home/HomeScreen.tsx';
import { useApp } from '../state/app.ts';
import { useRoute } from '../state/route.ts';
import { Toasts } from '../ui/Toasts.tsx';
import styles from './App.module.css';
import { Broken, ErrorBoundary } from './ErrorBoundary.tsx';
import type * as Screens from './Screens.tsx';
import { Sidebar } from './Sidebar.tsx';
import { useFocusRescue } from './use-focus-rescue.ts';

/** The inner boundary keeps the sidebar when a screen fails. This outer boundary is for the sidebar and the dialogs. */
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

/** An idle callback comes after the paint. A hidden window is never painted, so the wait needs a limit. */
const LATEST_MS = 100;

/** Not `lazy`: Suspense would hold the screen back for a further 300 ms. */
function useScreens(isWanted: boolean): typeof Screens | undefined {
  const [screens, setScreens] = useState<typeof Screens>();
  useEffect(() => {
    const load = (): void =>
      void import('./Screens.tsx').then(setScreens, (error: unknown) => useApp.setState({ failure: toFailure(error) }));
    if (isWanted) requestIdleCallback(load, { timeout: LATEST_MS });
  }, [isWanted]);
  return screens;
}
