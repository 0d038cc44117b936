import { CircleArrowUp, Download, PackagePlus, Trash } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ModelTab } from '../../state/route.ts';
import { Button } from '../../ui/Button.tsx';
import { MoreMenu, type MoreItem } from '../../ui/MoreMenu.tsx';
import { Page } from '../../ui/Page.tsx';
import { Badge } from '../../ui/Status.tsx';
import { Tabs } from '../../ui/Tabs.tsx';
import { modelAppearance } from '../appearance.ts';
import { ModelDialog, type Question } from '../dialogs/ModelDialog.tsx';
import type { OpenModel } from '../LiveModel.tsx';
import { ModelLogs } from '../ModelLogs.tsx';
import { openDeploy, openModel, openUpgrade } from '../navigation.ts';
import { RelationsPanel } from '../relations/RelationsPanel.tsx';
import { Whereabouts } from '../Whereabouts.tsx';
import { Applications } from './Applications.tsx';
import { HookHistory } from './HookHistory.tsx';
import { ModelNotices, Underway } from './ModelNotices.tsx';
import { Operators } from './Operators.tsx';

export function ModelScreen({ model, tab }: { model: OpenModel; tab: ModelTab }): ReactNode {
  const { ref, summary, applications } = model;
  const [question, ask] = useState<Question>();

  const isOurs = summary.madeBy === 'slipway';
  const save: MoreItem = { label: 'Export as a bundle', icon: Download, run: () => ask({ about: 'export' }) };
  const remove: MoreItem = {
    label: 'Remove model',
    icon: Trash,
    isDanger: true,
    run: () => ask({ about: 'remove-model' }),
  };
  const deploy = isOurs && (
    <Button variant="primary" icon={PackagePlus} onPress={() => openDeploy(ref)}>
      Deploy a charm
    </Button>
  );

  return (
    <Page
      title={ref.model}
      badge={<Badge {...modelAppearance(summary)} />}
      subtitle={<Whereabouts modelRef={ref} server={model.server} />}
      actions={
        <>
          <Button icon={CircleArrowUp} onPress={() => openUpgrade(ref)}>
            Upgrade
          </Button>
          {applications.length > 0 && deploy}
          {isOurs && (
            <MoreMenu label="More for this model" items={applications.length > 0 ? [save, remove] : [remove]} />
          )}
        </>
      }
    >
      <ModelNotices model={model} />
      <Tabs
        label="About this model"
        tabs={[
          {
            id: 'applications',
            label: 'Applications',
            content: <Applications model={model} deploy={deploy} ask={ask} />,
          },
          { id: 'relations', label: 'Relations', content: <RelationsPanel model={model} ask={ask} /> },
          {
            id: 'hooks',
            label: 'Hook history',
            content: <HookHistory units={applications.flatMap(({ units }) => units)} />,
          },
          { id: 'operators', label: 'Operators', content: <Operators model={model} /> },
          { id: 'logs', label: 'Logs', fills: true, content: <ModelLogs modelRef={ref} /> },
        ]}
        selected={tab}
        onSelect={(id) => openModel(ref, id)}
      />
      <Underway modelRef={ref} />
      {question && <ModelDialog model={model} question={question} onClose={() => ask(undefined)} />}
    </Page>
  );
}
