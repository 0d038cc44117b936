import { checkName, unitName } from '../../shared/common/models/names.ts';
import { requiredVariable } from '../common/environment.ts';

/** What a sidecar pod's template tells its agent. */
export interface PodIdentity {
  unit: string;
  name: string;
  uid: string;
  address: string;
  containers: string[];
  /** The `charmVersionOf` that its images and mounts are for. */
  charmVersion: string;
}

export function podIdentity(application: string, env: NodeJS.ProcessEnv): PodIdentity {
  const name = requiredVariable(env, 'JUJU_K8S_POD_NAME');
  const unit = unitName(application, Number(name.slice(name.lastIndexOf('-') + 1)));
  checkName('unit', unit);
  return {
    unit,
    name,
    uid: requiredVariable(env, 'JUJU_K8S_POD_UUID'),
    address: requiredVariable(env, 'JUJU_K8S_POD_IP'),
    containers: env.JUJU_CONTAINER_NAMES?.split(',').filter(Boolean) ?? [],
    charmVersion: requiredVariable(env, 'SLIPWAY_CHARM_VERSION'),
  };
}
