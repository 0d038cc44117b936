import { CircleArrowUp, Download, PackagePlus, Trash } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components';
import styles from '../../cluster/ClusterScreen.module.css';
import type { ModelTab } from '../../state/route.ts';
import { Button } from '../../ui/Button.tsx';
import { MoreMenu, type MoreItem } from '../../ui/MoreMenu.tsx';
import { Page } from '../../ui/Page.tsx';
import { Badge } from '../../ui/Status.tsx';
import { operatorAppearance } from '../appearance.ts';
import { ModelDialog, type Question } from '../dialogs/ModelDialog.tsx';
import { Empty } from '../Empty.tsx';
import type { OpenModel } from '../LiveModel.tsx';
import { ModelLogs } from '../ModelLogs.tsx';
import { openDeploy, openModel, openUpgrade } from '../navigation.ts';
import { RelationsPanel } from '../relations/RelationsPanel.tsx';
import { useForwards } from '../use-forwards.ts';
import { Whereabouts } from '../Whereabouts.tsx';
import { ApplicationCard } from './ApplicationCard.tsx';
import { HookHistory } from './HookHistory.tsx';
import { ModelNotices, Underway } from './ModelNotices.tsx';
import { Operators } from './Operators.tsx';

const TABS: { id: ModelTab; label: string }[] = [
  { id: 'applications', label: 'Applications' },
  { id: 'relations', label: 'Relations' },
  { id: 'hooks', label: 'Hook history' },
  { id: 'operators', label: 'Operators' },
  { id: 'logs', label: 'Logs' },
];

export function ModelScreen({ model, tab }: { model: OpenModel; tab: ModelTab }): ReactNode {
  const { ref, summary, applications } = model;
  const [question, ask] = useState<Question>();
  const forwards = useForwards(ref);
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
      badge={<Badge {...operatorAppearance(summary)} />}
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
        className={styles.tabs}
        selectedKey={tab}
        onSelectionChange={(key) => openModel(ref, TABS.find(({ id }) => id === key)?.id)}
      >
        <TabList className={styles.tabList} aria-label="About this model" items={TABS}>
          {({ label }) => <Tab className={styles.tab}>{label}</Tab>}
        </TabList>
        <TabPanel id="applications" className={styles.panel}>
          {applications.map((application) => (
            <ApplicationCard
              key={application.name}
              modelRef={ref}
              application={application}
              relations={model.relations ?? []}
              forward={forwards.find((one) => one.application === application.name)}
              ask={ask}
            />
          ))}
          {applications.length === 0 && (
            <Empty
              icon={PackagePlus}
              title="No applications yet"
              text={
                isOurs
                  ? 'Deploy a charm or a bundle of your own, a charm from Charmhub, or one of the examples that come with Slipway.'
                  : 'Juju has put no operators in this model.'
              }
            >
              {deploy}
            </Empty>
          )}
        </TabPanel>
        <TabPanel id="relations" className={styles.panel}>
          <RelationsPanel model={model} ask={ask} />
        </TabPanel>
        <TabPanel id="hooks" className={styles.panel}>
          <HookHistory units={applications.flatMap(({ units }) => units)} />
        </TabPanel>
        <TabPanel id="operators" className={styles.panel}>
          <Operators model={model} />
        </TabPanel>
        <TabPanel id="logs" className={styles.logs}>
          <ModelLogs modelRef={ref} />
        </TabPanel>
      </Tabs>
      <Underway modelRef={ref} />
      {question && <ModelDialog model={model} question={question} onClose={() => ask(undefined)} />}
    </Page>
  );
}
