// A run's conditions and processes are saved, and outlive both the run and the cluster that they describe.
import { type ConditionNode, isActive, type ProcessHealth, type RunSnapshot } from './runs.ts';

function withHealthUnknown(node: ConditionNode): ConditionNode {
  return {
    ...node,
    ...(node.state === 'ready' && { state: 'unknown', summary: 'Unknown' }),
    conditions: node.conditions.map((condition) =>
      condition.good ? { ...condition, status: 'Unknown', good: false, reason: '', message: '' } : condition,
    ),
    children: node.children.map(withHealthUnknown),
  };
}

/** Healthy conditions show as Unknown unless the cluster's API server `answers`, or a run is still bringing it up. */
export function treeAsKnown({ tree, status }: RunSnapshot, answers: boolean): ConditionNode | undefined {
  if (!tree || answers || (isActive(status) && tree.state !== 'ready')) return tree;
  return withHealthUnknown(tree);
}

/**
 * A run's processes as they are now. The run's own processes end with it, even if it was killed before it could record
 * that. The cluster's programs outlive the run, so their health comes from `ofCluster`.
 */
export function presentProcesses(run: RunSnapshot, ofCluster: ProcessHealth[]): ProcessHealth[] {
  const ofRun = run.processes.map((process): ProcessHealth =>
    isActive(run.status) || process.state === 'failed' ? process : { ...process, state: 'stopped', detail: undefined },
  );
  return [...new Map([...ofRun, ...ofCluster].map((process) => [process.name, process])).values()];
}
