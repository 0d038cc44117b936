import { type ControllerSpec, NO_CRD_MIGRATION } from '../../system/controller-spec.ts';
import { managerController } from '../../system/manager-controller.ts';

export const KUBEADM_MANAGERS = ['cluster-api', 'kubeadm-bootstrap', 'kubeadm-control-plane'] as const;

/** Cluster API's 15 minutes are too few for a slow machine that boots after the system has stopped. */
export const JOIN_TOKEN_MINUTES = 60;

/** Core and the kubeadm pair, by default with the gates that ClusterClass and Ignition templates need. */
export function kubeadmControllers(
  gates = 'ClusterTopology=true,KubeadmBootstrapFormatIgnition=true',
): ControllerSpec[] {
  return KUBEADM_MANAGERS.map((name) => {
    const own = name === 'kubeadm-bootstrap' ? [`--bootstrap-token-ttl=${JOIN_TOKEN_MINUTES}m`] : [];
    return managerController(name, [`--feature-gates=${gates}`, NO_CRD_MIGRATION, ...own]);
  });
}
