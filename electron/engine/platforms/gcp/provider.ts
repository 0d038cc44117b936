import { type Answers, billed, free, type Plan } from '../../../../shared/common/answers.ts';
import { base64, type Manifest } from '../../../../shared/node/kube/objects.ts';
import { managerController } from '../../system/manager-controller.ts';
import { gcfgSection } from '../cloud/gcfg.ts';
import { extraArgs, kubeadmCluster } from '../kubeadm/cluster.ts';
import type { Provider } from '../platform.ts';
import { NO_METADATA_HOST } from '../cloud/no-metadata.ts';
import { addons } from './addons.ts';
import { readKey } from './key.ts';
import { networkOf } from './questions.ts';

const KEY_FILE = 'credentials.json';

const apiVersion = 'infrastructure.cluster.x-k8s.io/v1beta1';

/** It follows the template of upstream's own tests: the published one names a cloud provider that Kubernetes has dropped. */
async function template(answers: Answers): Promise<Manifest[]> {
  const { variables } = answers;
  const { project } = await readKey(variables);
  const network = networkOf(answers);
  const machine = (instanceType: string | undefined): Record<string, unknown> => ({
    instanceType,
    image: variables.IMAGE_ID,
    rootDeviceSize: Number(variables.GCP_BOOT_DISK_GB),
    rootDeviceType: 'pd-balanced',
  });
  const cloudConfig = {
    path: '/etc/kubernetes/cloud.config',
    owner: 'root:root',
    permissions: '0644',
    content: gcfgSection('Global', { 'project-id': project, 'network-name': network, multizone: 'true' }),
  };
  return kubeadmCluster(answers, {
    infrastructure: {
      apiVersion,
      kind: 'GCPCluster',
      spec: { project, region: variables.GCP_REGION, network: { name: network } },
    },
    machineTemplate: { apiVersion, kind: 'GCPMachineTemplate' },
    controlPlane: { machine: machine(variables.GCP_CONTROL_PLANE_MACHINE_TYPE), config: { files: [cloudConfig] } },
    workers: { machine: machine(variables.GCP_NODE_MACHINE_TYPE) },
    node: { name: '{{ ds.meta_data.local_hostname.split(".")[0] }}' },
    clusterConfiguration: {
      controllerManager: { extraArgs: extraArgs({ 'cloud-provider': 'external', 'allocate-node-cidrs': 'false' }) },
    },
  });
}

function plan(answers: Answers): Plan {
  const { controlPlanes, workers, variables } = answers;
  const resources = [
    billed(
      'Control plane instance',
      controlPlanes,
      `${variables.GCP_CONTROL_PLANE_MACHINE_TYPE} in ${variables.GCP_REGION}`,
    ),
    billed('Worker instance', workers, `${variables.GCP_NODE_MACHINE_TYPE} in ${variables.GCP_REGION}`),
    billed('Boot disk', controlPlanes + workers, `${variables.GCP_BOOT_DISK_GB} GB each, balanced`),
    billed('Load balancer', 1, 'Global TCP proxy with an external address, for the API server'),
    free('VPC network', 1, `${networkOf(answers)}, unless it exists`),
    billed('Cloud NAT gateway', 1, 'With its router, only in a new network'),
    free('Firewall rule', 2, 'For health checks, and between the machines'),
  ];
  return {
    resources,
    addons: [],
    mustAdd: [],
  };
}

export const provider: Provider = {
  async controllers({ answers }) {
    const key = answers && JSON.stringify((await readKey(answers.variables)).fields);
    return [
      {
        ...managerController('gcp', ['--feature-gates=GKE=true,MachinePool=true']),
        // Named even when there is no key, since the SDK would otherwise look for one elsewhere.
        env: { GOOGLE_APPLICATION_CREDENTIALS: `{{certDir}}/${KEY_FILE}`, GCE_METADATA_HOST: NO_METADATA_HOST },
        ...(key && { files: () => Promise.resolve({ [KEY_FILE]: key }) }),
      },
    ];
  },
  // The key is the controller's own, as in upstream's installation, so any template works without naming it.
  credentials: () => Promise.resolve([]),
  template,
  addons,
  plan,
  derivedNames: ['GCP_PROJECT', 'GCP_B64ENCODED_CREDENTIALS'],
  async derivedVariables({ variables }) {
    const { fields, project } = await readKey(variables);
    return { GCP_PROJECT: project, GCP_B64ENCODED_CREDENTIALS: base64(JSON.stringify(fields)) };
  },
};
