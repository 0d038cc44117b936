import type { Answers, Plan } from '../../../../shared/common/answers.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import type { ControllerSpec } from '../../system/controller-spec.ts';
import { managerController } from '../../system/manager-controller.ts';
import { CALICO } from '../../addons/calico.ts';
import type { Provider } from '../platform.ts';
import { billed, free } from '../cloud/planned.ts';
import { plannedVirtualIp } from '../cloud/virtual-ip.ts';
import { needsOwnNetwork } from '../supplied/exposure.ts';
import { hasSuppliedManager, suppliedManager } from '../supplied/manager.ts';
import { loginSecret, template, trustBundleBase64 } from './template.ts';

/** The gates are on in upstream's Deployment, and its templates rely on them. */
const ARGS = ['--feature-gates=DefaultToPlaceholderImageName=true,DefaultToPlaceholderImageUUID=true'];

async function controller(): Promise<ControllerSpec> {
  return {
    ...managerController('nutanix', ARGS),
    program: (signal) => suppliedManager('nutanix', signal),
    needsOwnNetwork: !hasSuppliedManager('nutanix') || (await needsOwnNetwork('nutanix')),
  };
}

function plan(answers: Answers): Plan {
  const { variables } = answers;
  const cores = Number(variables.NUTANIX_MACHINE_VCPU_SOCKET) * Number(variables.NUTANIX_MACHINE_VCPU_PER_SOCKET);
  const size = `${cores} cores, ${variables.NUTANIX_MACHINE_MEMORY_SIZE} of memory and ${variables.NUTANIX_SYSTEMDISK_SIZE} of disk`;
  const detail = `${size}, on ${variables.NUTANIX_PRISM_ELEMENT_CLUSTER_NAME}`;
  return {
    resources: [
      billed('Control plane VM', answers.controlPlanes, detail),
      billed('Worker VM', answers.workers, detail),
      free('Category', 1, 'It marks the cluster’s VMs'),
      plannedVirtualIp(answers),
    ],
    addons: [CALICO, 'Nutanix cloud controller manager', 'kube-vip'],
    mustAdd: [],
  };
}

export const provider: Provider = {
  controllers: async () => [await controller()],
  credentials: (answers) => Promise.resolve([loginSecret(answers, answers.name, CLUSTER_NAMESPACE)]),
  template,
  plan,
  derivedVariables: (answers) => Promise.resolve({ NUTANIX_ADDITIONAL_TRUST_BUNDLE: trustBundleBase64(answers) }),
};
