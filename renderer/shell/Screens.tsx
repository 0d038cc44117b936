// Everything but the first screen. It is most of the page's code, so it loads once that screen is painted.
import type { ReactNode } from 'react';
import { CloudDialogs } from '../cloud/CloudDialogs.tsx';
import { ClusterScreen } from '../cluster/ClusterScreen.tsx';
import { DeleteDialog } from '../cluster/DeleteDialog.tsx';
import { HelpDialogs } from '../help/HelpDialogs.tsx';
import { HistoryScreen } from '../history/HistoryScreen.tsx';
import { PastRunScreen } from '../history/PastRunScreen.tsx';
import { ModelScreens } from '../models/ModelScreens.tsx';
import { RunScreen } from '../run/RunScreen.tsx';
import { SettingsScreen } from '../settings/SettingsScreen.tsx';
import { WizardScreen } from '../wizard/WizardScreen.tsx';
import type { Route } from '../state/route.ts';

export function Screen({ route }: { route: Exclude<Route, { screen: 'home' }> }): ReactNode {
  switch (route.screen) {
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

export function Dialogs(): ReactNode {
  return (
    <>
      <DeleteDialog />
      <CloudDialogs />
      <HelpDialogs />
    </>
  );
}
