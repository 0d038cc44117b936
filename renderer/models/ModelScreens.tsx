import type { ReactNode } from 'react';
import type { ModelRoute } from '../state/route.ts';
import { AddModelWizard } from './add/AddModelWizard.tsx';
import { DeployWizard } from './deploy/DeployWizard.tsx';
import { ModelsScreen } from './list/ModelsScreen.tsx';
import { LiveModel } from './LiveModel.tsx';
import { ModelScreen } from './page/ModelScreen.tsx';
import { ModelRunScreen } from './run/ModelRunScreen.tsx';
import { UpgradeWizard } from './upgrade/UpgradeWizard.tsx';

export function ModelScreens({ route }: { route: ModelRoute }): ReactNode {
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
