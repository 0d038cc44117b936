import { componentFile } from '../components/index.ts';
import { type ControllerSpec, MANAGER_ARGS, MANAGER_HEALTH } from './controller-spec.ts';

/** Upstream's Cluster API core manager, which heads every platform's list. */
export function coreController(extraArgs: readonly string[] = []): ControllerSpec {
  return {
    name: 'cluster-api',
    program: (signal) => componentFile('cluster-api', 'bin/cluster-api', signal),
    manifests: [(signal): Promise<string> => componentFile('cluster-api', 'components.json', signal)],
    args: [...MANAGER_ARGS, ...extraArgs],
    health: MANAGER_HEALTH,
  };
}
