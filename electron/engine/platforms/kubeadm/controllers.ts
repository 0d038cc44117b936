import { type ControllerSpec, NO_CRD_MIGRATION } from '../../system/controller-spec.ts';
import { managerController } from '../../system/manager-controller.ts';

export const KUBEADM_MANAGERS = ['cluster-api', 'kubeadm-bootstrap', 'kubeadm-control-plane'] as const;

/** Core and the kubeadm pair, by default with the gates that ClusterClass and Ignition templates need. */
export function kubeadmControllers(
  gates = 'ClusterTopology=true,KubeadmBootstrapFormatIgnition=true',
): ControllerSpec[] {
  return KUBEADM_MANAGERS.map((name) => managerController(name, [`--feature-gates=${gates}`, NO_CRD_MIGRATION]));
}
