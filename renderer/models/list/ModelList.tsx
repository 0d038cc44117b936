import { Layers, RotateCw } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { ModelSummary, Target } from '../../../shared/common/models/views.ts';
import { useQuery } from '../../state/use-query.ts';
import { useTopic } from '../../state/use-topic.ts';
import { Button } from '../../ui/Button.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FailureNotice, Notice } from '../../ui/Notice.tsx';
import { Row, Rows } from '../../ui/Rows.tsx';
import { Tile } from '../../ui/Tile.tsx';
import { modelAppearance } from '../appearance.ts';
import { openModel } from '../navigation.ts';
import type { TargetChoice } from '../targets.ts';

export function ModelList({ choice: { target, name: cluster } }: { choice: TargetChoice }): ReactNode {
  const { result, refetch } = useQuery('models.list', target);
  if (!result) return <Notice tone="busy" title={`Asking ${cluster}…`} />;
  if (!result.ok) {
    const retry = (
      <Button icon={RotateCw} onPress={refetch}>
        Retry
      </Button>
    );
    return (
      <FailureNotice title={`The models on ${cluster} cannot be listed`} failure={result.failure} actions={retry} />
    );
  }
  if (result.value.length === 0)
    return (
      <Empty
        icon={Layers}
        title={`No models on ${cluster} yet`}
        text="Add one, then deploy a charm to it. Slipway runs the charm’s operator in the cluster, with no Juju controller."
      />
    );
  return (
    <Rows label="Models">
      {result.value.map((model) => (
        <ModelRow key={model.name} target={target} listed={model} onGone={refetch} />
      ))}
    </Rows>
  );
}

/** Watches its model, since the list is fetched only once. */
function ModelRow({ target, listed, onGone }: { target: Target; listed: ModelSummary; onGone: () => void }): ReactNode {
  const ref = { target, model: listed.name };
  const view = useTopic('model', ref);
  const isGone = view !== undefined && !view.model && !view.problem;
  useEffect(() => {
    if (isGone) onGone();
  }, [isGone, onGone]);
  const { name, madeBy, version } = view?.model ?? listed;
  return (
    <Row
      tile={<Tile icon={Layers} />}
      name={name}
      appearance={view?.model ? modelAppearance(view.model) : { tone: 'idle', label: view ? 'Unknown' : 'Asking…' }}
      facts={`${madeBy === 'juju' ? 'Managed by Juju' : 'Made by Slipway'} · Operator ${version}`}
      explanation={view?.problem}
      actions={
        <Button aria-label={`Open ${name}`} onPress={() => openModel(ref)}>
          Open
        </Button>
      }
    />
  );
}
