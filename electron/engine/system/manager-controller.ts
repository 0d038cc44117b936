import { componentFile, type ManagerName } from '../components/index.ts';
import { type ControllerSpec, MANAGER_ARGS, MANAGER_HEALTH } from './controller-spec.ts';

/** One of upstream's pinned managers, with its own manifests. */
export function managerController(name: ManagerName, extraArgs: readonly string[] = []): ControllerSpec {
  return {
    name,
    program: (signal) => componentFile(name, `bin/${name}`, signal),
    manifests: [(signal): Promise<string> => componentFile(name, 'components.json', signal)],
    hasPinnedCrds: true,
    args: [...MANAGER_ARGS, ...extraArgs],
    health: MANAGER_HEALTH,
  };
}
