// A run's conditions are saved, and outlive both the controllers that set them and the cluster that they describe.
import { type ConditionNode, isActive, type RunSnapshot } from './runs.ts';

function withoutGoodNews(node: ConditionNode): ConditionNode {
  return {
    ...node,
    ...(node.state === 'ready' && { state: 'unknown', summary: 'Unknown' }),
    conditions: node.conditions.map((condition) =>
      condition.good ? { ...condition, status: 'Unknown', good: false, reason: '', message: '' } : condition,
    ),
    children: node.children.map(withoutGoodNews),
  };
}

/** `answers`: the cluster's API server does now. A run that is still bringing it up does not claim that it should. */
export function treeAsKnown({ tree, status }: RunSnapshot, answers: boolean): ConditionNode | undefined {
  if (!tree || answers || (isActive(status) && tree.state !== 'ready')) return tree;
  return withoutGoodNews(tree);
}
