import { Layers, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAnswer } from '../../state/use-answer.ts';
import { Button } from '../../ui/Button.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FailureNotice, Notice } from '../../ui/Notice.tsx';
import { Row, Rows } from '../../ui/Rows.tsx';
import { Tile } from '../../ui/Tile.tsx';
import { operatorAppearance } from '../appearance.ts';
import { openModel } from '../navigation.ts';
import type { TargetChoice } from '../targets.ts';

export function ModelList({ choice: { target, name: cluster } }: { choice: TargetChoice }): ReactNode {
  const { result, askAgain } = useAnswer('models.list', target);
  if (!result) return <Notice tone="busy" title={`Asking ${cluster}…`} />;
  if (!result.ok) {
    const retry = (
      <Button icon={RotateCw} onPress={askAgain}>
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
        <Row
          key={model.name}
          tile={<Tile icon={Layers} />}
          name={model.name}
          appearance={operatorAppearance(model)}
          facts={`${model.madeBy === 'juju' ? 'Managed by Juju' : 'Made by Slipway'} · Operator ${model.version}`}
          actions={
            <Button aria-label={`Open ${model.name}`} onPress={() => openModel({ target, model: model.name })}>
              Open
            </Button>
          }
        />
      ))}
    </Rows>
  );
}
