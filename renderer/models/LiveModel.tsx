import type { ReactNode } from 'react';
import type { ModelRef, ModelSummary, ModelView } from '../../shared/models/views.ts';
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

/** Shows its children while the model exists, and otherwise says why not. */
export function LiveModel(props: { modelRef: ModelRef; children: (model: OpenModel) => ReactNode }): ReactNode {
  const { modelRef: ref, children } = props;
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
