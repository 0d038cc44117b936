import { nodeComponents } from '../../electron/engine/components/node-payload.ts';
import { ADDON_COMPONENTS, type ComponentName } from '../../electron/engine/components/pins.ts';
import { KUBEADM_MANAGERS } from '../../electron/engine/platforms/kubeadm/controllers.ts';

/** Of Kubernetes on test machines. conda-forge has both, so neither has to be compiled. */
export const KUBERNETES = { usual: 'v1.34.3', older: 'v1.33.4' };

/** What a create on hosts would fetch for itself, which a test cannot, having no network. */
export function hostComponents(...versions: string[]): ComponentName[] {
  return [...KUBEADM_MANAGERS, ...ADDON_COMPONENTS, ...versions.flatMap((version) => nodeComponents(version))];
}
