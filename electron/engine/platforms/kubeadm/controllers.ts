import { type ControllerSpec, NO_CRD_MIGRATION } from '../../system/controller-spec.ts';
import { managerController } from '../../system/manager-controller.ts';

export const KUBEADM_MANAGERS = ['cluster-api', 'kubeadm-bootstrap', 'kubeadm-control-plane'] as const;

/** Core and the kubeadm pair, with the gates that ClusterClass and Ignition templates need. */
export function kubeadmControllers(): ControllerSpec[] {
  const gates = '--feature-gates=ClusterTopology=true,KubeadmBootstrapFormatIgnition=true';
  return KUBEADM_MANAGERS.map((name) => managerController(name, [gates, NO_CRD_MIGRATION]));
}
