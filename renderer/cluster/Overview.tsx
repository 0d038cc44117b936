import { FilePlus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { CloudFacts } from '../cloud/CloudFacts.tsx';
import { Button } from '../ui/Button.tsx';
import { Card, Placeholder } from '../ui/Card.tsx';
import { Command } from '../ui/Command.tsx';
import { isUp } from './cluster-state.ts';
import { exportLine } from './export-line.ts';
import { KubeconfigButtons } from './KubeconfigButtons.tsx';
import { MergeDialog } from './MergeDialog.tsx';
import { ModelsCard } from './ModelsCard.tsx';
import styles from './Overview.module.css';
import { LiveWorkloads } from './Workloads.tsx';

export function Overview({ cluster }: { cluster: ClusterSummary }): ReactNode {
  const { name, kubeconfig, endpoint, state, cloud } = cluster;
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
            <Command text={exportLine(kubeconfig)} />
          </div>
        </Card>
      )}
      {isUp(cluster) && (cloud || cluster.nodes !== 0) && <ModelsCard name={name} />}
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
      {cloud && <CloudFacts cluster={cluster} cloud={cloud} />}
    </>
  );
}
