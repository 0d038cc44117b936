// Everything but the first screen. It is most of the page's code, so it loads once that screen is painted.
import type { ReactNode } from 'react';
import { OperationDialogs } from '../operations/OperationDialogs.tsx';
import { ClusterScreen } from '../cluster/ClusterScreen.tsx';
import { DeleteDialog } from '../cluster/DeleteDialog.tsx';
import { AboutDialog } from '../help/AboutDialog.tsx';
import { useHelpDialog } from '../help/dialogs.ts';
import { ShortcutsDialog } from '../help/ShortcutsDialog.tsx';
import { SupportDialog } from '../help/SupportDialog.tsx';
import { HistoryScreen } from '../history/HistoryScreen.tsx';
import { PastRunScreen } from '../history/PastRunScreen.tsx';
import { AddModelWizard } from '../models/add/AddModelWizard.tsx';
import { DeployWizard } from '../models/deploy/DeployWizard.tsx';
import { ModelsScreen } from '../models/list/ModelsScreen.tsx';
import { LiveModel } from '../models/LiveModel.tsx';
import { ModelScreen } from '../models/page/ModelScreen.tsx';
import { ModelRunScreen } from '../models/run/ModelRunScreen.tsx';
import { UpgradeWizard } from '../models/upgrade/UpgradeWizard.tsx';
import { RunScreen } from '../run/RunScreen.tsx';
import { SettingsScreen } from '../settings/SettingsScreen.tsx';
import { WizardScreen } from '../wizard/WizardScreen.tsx';
import type { ModelRoute, Route } from '../state/route.ts';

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
      <OperationDialogs />
      <HelpDialogs />
    </>
  );
}

function HelpDialogs(): ReactNode {
  const { open } = useHelpDialog();
  if (!open) return null;
  if (open.dialog === 'support') return <SupportDialog name={open.name} />;
  return open.dialog === 'about' ? <AboutDialog /> : <ShortcutsDialog />;
}

function ModelScreens({ route }: { route: ModelRoute }): ReactNode {
  if (route.screen === 'models') return <ModelsScreen />;
  if (route.screen === 'add-model') return <AddModelWizard />;
  if (route.screen === 'model-run') return <ModelRunScreen key={route.id} modelRef={route.ref} id={route.id} />;
  return (
    <LiveModel key={JSON.stringify(route.ref)} modelRef={route.ref}>
      {(model) => {
        switch (route.screen) {
          case 'model':
            return <ModelScreen model={model} tab={route.tab ?? 'applications'} />;
          case 'deploy':
            return <DeployWizard model={model} refreshing={route.application} />;
          case 'upgrade':
            return <UpgradeWizard model={model} application={route.application} />;
        }
      }}
    </LiveModel>
  );
}
