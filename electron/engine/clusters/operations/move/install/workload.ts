// The parts of a provider's Deployment that an installation changes.
import type { Manifest } from '../../../../../../shared/node/kube/objects.ts';

export interface Container {
  name: string;
  image: string;
  imagePullPolicy?: string;
  command?: string[];
  env?: { name: string; value?: string }[];
  ports?: { name?: string; containerPort: number }[];
  securityContext?: object;
}

export interface ProviderDeployment extends Manifest {
  spec: { template: { spec: { containers: Container[]; nodeSelector?: Record<string, string> } } };
}

export function isDeployment(object: Manifest): object is ProviderDeployment {
  return object.kind === 'Deployment';
}

export function managerOf({ spec }: ProviderDeployment): Container | undefined {
  return spec.template.spec.containers.find(({ name }) => name === 'manager');
}
