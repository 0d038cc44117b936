import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ClusterState } from '../../shared/common/clusters.ts';
import type { ModelOverview, ModelRef, ModelView } from '../../shared/common/models/views.ts';
import { useApp, useCluster } from '../state/app.ts';
import { startCluster } from '../state/operations.ts';
import { Button } from '../ui/Button.tsx';
import { Placeholder } from '../ui/Card.tsx';
import { Hero } from '../ui/Hero.tsx';
import { showModels } from './navigation.ts';
import { targetName } from './targets.ts';
import { useModel } from './use-model.ts';

/** A model that exists. */
export interface OpenModel extends Omit<ModelView, 'model'> {
  ref: ModelRef;
  summary: ModelOverview;
}

interface Props {
  modelRef: ModelRef;
  children: (model: OpenModel) => ReactNode;
}

const AT_REST = new Set<ClusterState>(['stopping', 'stopped', 'starting']);

function BackToModels(): ReactNode {
  return (
    <Button variant="primary" onPress={showModels}>
      Back to models
    </Button>
  );
}

/** Shows its children while the model exists, and otherwise says why not. */
export function LiveModel(props: Props): ReactNode {
  const { target, model } = props.modelRef;
  const cluster = useCluster('cluster' in target ? target.cluster : '');
  const isListed = useApp((state) => state.clusters !== undefined);
  if ('cluster' in target && isListed && (!cluster || cluster.state === 'deleting'))
    return (
      <Hero
        title={`${target.cluster} is ${cluster ? 'being deleted' : 'deleted'}`}
        text={`The model ${model} ${cluster ? 'goes' : 'went'} with its cluster.`}
        actions={<BackToModels />}
      />
    );
  if (!cluster || !AT_REST.has(cluster.state)) return <WatchedModel {...props} />;
  const start = (
    <Button
      variant="primary"
      icon={Play}
      isPending={cluster.busy !== undefined}
      onPress={() => startCluster(cluster.name)}
    >
      Start {cluster.name}
    </Button>
  );
  return (
    <Hero
      title={`${cluster.name} is ${cluster.state}`}
      text={`The model ${model} is kept, and carries on once its cluster runs.`}
      actions={start}
    />
  );
}

function WatchedModel({ modelRef: ref, children }: Props): ReactNode {
  const view = useModel(ref);
  const cluster = targetName(ref.target);
  if (!view) return <Placeholder>Asking {cluster}…</Placeholder>;
  if (view.model) return children({ ...view, ref, summary: view.model });
  return (
    <Hero
      title={view.problem ? `${cluster} cannot be reached` : `${ref.model} is gone`}
      text={view.problem ?? `There is no model of that name on ${view.server}.`}
      actions={<BackToModels />}
    />
  );
}
