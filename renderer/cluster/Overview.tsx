import { FilePlus, Layers, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { shellWord } from '../../shared/common/shell.ts';
import { MachineFacts } from '../operations/MachineFacts.tsx';
import { chooseTarget, openAddModel, showModels } from '../models/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Card, Placeholder } from '../ui/Card.tsx';
import { Command } from '../ui/Command.tsx';
import { Addons } from './Addons.tsx';
import { isUp } from './cluster-state.ts';
import { KubeconfigButtons } from './KubeconfigButtons.tsx';
import { Machines } from './Machines.tsx';
import { MergeDialog } from './MergeDialog.tsx';
import styles from './Overview.module.css';
import { LiveWorkloads } from './Workloads.tsx';

export function Overview({ cluster }: { cluster: ClusterSummary }): ReactNode {
  const { name, kubeconfig, endpoint, state, machines } = cluster;
  const [isMerging, setIsMerging] = useState(false);
  const buttons = (
    <>
      <KubeconfigButtons name={name} size="small" />
      <Button size="small" icon={FilePlus} onPress={() => setIsMerging(true)}>
        Add to my kubeconfig
      </Button>
    </>
  );
  return (
    <>
      {isMerging && <MergeDialog name={name} onClose={() => setIsMerging(false)} />}
      {kubeconfig && (
        <Card title="Connect" aside={buttons}>
          <div className={styles.text}>
            <p>
              Run this in a terminal to point kubectl at {endpoint ? <code>{endpoint}</code> : 'the cluster'}. The
              kubeconfig gives full access, so keep it private.
            </p>
            <Command text={`export KUBECONFIG=${shellWord(kubeconfig)}`} />
          </div>
        </Card>
      )}
      {isUp(cluster) && (machines || cluster.nodes !== 0) && <ModelsCard name={name} />}
      {machines && isUp(cluster) && <Machines cluster={cluster} />}
      {isUp(cluster) && <Addons key={cluster.kubernetesVersion} cluster={cluster} />}
      {isUp(cluster) ? (
        <LiveWorkloads name={name} />
      ) : (
        <Card title="Nodes and pods">
          <Placeholder>
            {state === 'stopped'
              ? 'The cluster is stopped, and its data is kept. Start it to see its nodes and pods.'
              : 'Nodes and pods appear while the cluster is running.'}
          </Placeholder>
        </Card>
      )}
      {machines && <MachineFacts cluster={cluster} machines={machines} />}
    </>
  );
}

/** Leads from a cluster to what runs on it. */
function ModelsCard({ name }: { name: string }): ReactNode {
  const onThisCluster = (open: () => void) => (): void => {
    chooseTarget({ cluster: name });
    open();
  };
  const buttons = (
    <>
      <Button size="small" icon={Layers} onPress={onThisCluster(showModels)}>
        Show models
      </Button>
      <Button size="small" icon={Plus} onPress={onThisCluster(openAddModel)}>
        Add model
      </Button>
    </>
  );
  return (
    <Card title="Applications" aside={buttons}>
      <div className={styles.text}>
        <p>Applications are deployed as charms, into a model: a namespace with an operator of its own.</p>
      </div>
    </Card>
  );
}
