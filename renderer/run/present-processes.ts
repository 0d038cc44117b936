import { isActive, type ProcessHealth, type RunSnapshot } from '../../shared/runs.ts';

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
