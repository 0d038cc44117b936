// A run's conditions and processes are saved, and outlive both the run and the cluster that they describe.
import { type ConditionNode, isActive, type ProcessHealth, type RunSnapshot } from './runs.ts';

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

/**
 * A run's processes as they are now. Its own end with it, even if it was killed before it could record that; the
 * cluster's programs outlive it, so their health is the cluster's to tell.
 */
export function presentProcesses(run: RunSnapshot, ofCluster: ProcessHealth[]): ProcessHealth[] {
  const ofRun = run.processes.map((process): ProcessHealth =>
    isActive(run.status) || process.state === 'failed' ? process : { ...process, state: 'stopped', detail: undefined },
  );
  return [...new Map([...ofRun, ...ofCluster].map((process) => [process.name, process])).values()];
}
