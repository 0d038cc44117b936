import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ModelRef, ModelSummary, ModelView } from '../../shared/models/views.ts';
import { useCluster } from '../state/app.ts';
import { startCluster } from '../state/operations.ts';
import { Button } from '../ui/Button.tsx';
import { Placeholder } from '../ui/Card.tsx';
import { Hero } from '../ui/Hero.tsx';
import { showModels } from './navigation.ts';
import { targetName } from './targets.ts';
import { useModel } from './use-model.ts';

/** A model that is there. */
export interface OpenModel extends Omit<ModelView, 'model'> {
  ref: ModelRef;
  summary: ModelSummary;
}

interface Props {
  modelRef: ModelRef;
  children: (model: OpenModel) => ReactNode;
}

/** Shows its children while the model exists, and otherwise says why not. */
export function LiveModel(props: Props): ReactNode {
  const { target, model } = props.modelRef;
  const cluster = useCluster('cluster' in target ? target.cluster : '');
  if (cluster?.state !== 'stopped' && cluster?.state !== 'starting') return <WatchedModel {...props} />;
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
      actions={
        <Button variant="primary" onPress={showModels}>
          Back to models
        </Button>
      }
    />
  );
}
