import { Layers, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from '../../home/HomeScreen.module.css';
import { useAnswer } from '../../state/use-answer.ts';
import { Button } from '../../ui/Button.tsx';
import { Placeholder } from '../../ui/Card.tsx';
import { FailureNotice } from '../../ui/Notice.tsx';
import { Badge } from '../../ui/Status.tsx';
import { Tile } from '../../ui/Tile.tsx';
import { operatorAppearance } from '../appearance.ts';
import { Empty } from '../Empty.tsx';
import { openModel } from '../navigation.ts';
import type { TargetChoice } from '../targets.ts';

export function ModelList({ choice: { target, name: cluster } }: { choice: TargetChoice }): ReactNode {
  const { result, askAgain } = useAnswer('models.list', target);
  if (!result)
    return (
      <div className={styles.list} role="status">
        <Placeholder>Asking {cluster}…</Placeholder>
      </div>
    );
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
        text="Add one, then deploy a charm to it. Slipway runs the charm's operator in the cluster, with no Juju controller."
      />
    );
  return (
    <ul className={styles.list} aria-label="Models">
      {result.value.map((model) => (
        <li key={model.name} className={styles.row} aria-label={model.name}>
          <Tile icon={Layers} />
          <div className={styles.about}>
            <div className={styles.name}>
              <h2>{model.name}</h2>
              <Badge {...operatorAppearance(model)} />
            </div>
            <p className={styles.facts}>
              {model.madeBy === 'juju' ? 'Managed by Juju' : 'Made by Slipway'} · Operator {model.version}
            </p>
          </div>
          <Button aria-label={`Open ${model.name}`} onPress={() => openModel({ target, model: model.name })}>
            Open
          </Button>
        </li>
      ))}
    </ul>
  );
}
