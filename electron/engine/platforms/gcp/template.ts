// It follows the template of upstream's own tests: the published one names a cloud provider that Kubernetes has dropped.
import { type Answers, billed, free, type Plan } from '../../../../shared/common/answers.ts';
import { billedByPool } from '../../../../shared/common/pools.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { gcfgSection } from '../cloud/gcfg.ts';
import { kubeadmCluster } from '../kubeadm/cluster.ts';
import { projectOf, readCredentials } from './credentials.ts';
import { bootDiskOf, controlPlanesOf } from './machines.ts';
import { HONOURS, networkOf } from './questions.ts';
import { CLOUD_PLATFORM_SCOPE } from './session.ts';

const apiVersion = 'infrastructure.cluster.x-k8s.io/v1beta1';
/** Upstream's own wait. A new global load balancer takes minutes to pass traffic on. */
const CONTROL_PLANE_TIMEOUT_SECONDS = 20 * 60;

type Variables = Answers['variables'];

function machine(instanceType: string | undefined, variables: Variables): Record<string, unknown> {
  return {
    instanceType,
    image: variables.IMAGE_ID,
    rootDeviceSize: Number(variables.GCP_BOOT_DISK_GB),
    rootDeviceType: bootDiskOf(instanceType),
    // A subnet that only the machines name is one that the provider neither makes nor deletes.
    subnet: variables.GCP_SUBNET_NAME,
  };
}

/** The provider gives every machine an account. One with no scopes gets no token that Google's APIs accept. */
function serviceAccount(email: string | undefined, hasRights: boolean): object {
  return { email: email ?? 'default', scopes: hasRights ? [CLOUD_PLATFORM_SCOPE] : undefined };
}

export async function template(answers: Answers): Promise<Manifest[]> {
  const { variables } = answers;
  const { GCP_CONTROL_PLANE_SERVICE_ACCOUNT: ofControlPlanes, GCP_NETWORK_PROJECT: hostProject } = variables;
  const project = projectOf(await readCredentials(variables), variables);
  const network = networkOf(answers);
  const { type, zones } = controlPlanesOf(answers);
  const cloudConfig = {
    path: '/etc/kubernetes/cloud.config',
    owner: 'root:root',
    permissions: '0644',
    content: gcfgSection('Global', {
      'project-id': project,
      'network-project-id': hostProject,
      'network-name': network,
      'subnetwork-name': variables.GCP_SUBNET_NAME,
      multizone: 'true',
    }),
  };
  return kubeadmCluster(answers, {
    honours: HONOURS,
    infrastructure: {
      apiVersion,
      kind: 'GCPCluster',
      spec: {
        project,
        region: variables.GCP_REGION,
        network: { name: network, hostProject },
        failureDomains: zones.length > 0 ? zones : undefined,
        additionalLabels: answers.tags,
      },
    },
    machineTemplate: { apiVersion, kind: 'GCPMachineTemplate' },
    controlPlane: {
      machine: { ...machine(type, variables), serviceAccounts: serviceAccount(ofControlPlanes, true) },
      config: { files: [cloudConfig] },
    },
    workers: ({ machineType, spot, variables: own }) => ({
      machine: {
        ...machine(machineType, own),
        serviceAccounts: serviceAccount(
          own.GCP_NODE_SERVICE_ACCOUNT ?? ofControlPlanes,
          Boolean(own.GCP_NODE_SERVICE_ACCOUNT),
        ),
        provisioningModel: spot ? 'Spot' : undefined,
      },
    }),
    node: { name: '{{ ds.meta_data.local_hostname.split(".")[0] }}' },
    controlPlaneTimeoutSeconds: CONTROL_PLANE_TIMEOUT_SECONDS,
    noProxy: ['.internal'],
  });
}

export function plan(answers: Answers): Plan {
  const { controlPlanes, variables } = answers;
  const instance = (type: string | undefined, { GCP_REGION, GCP_BOOT_DISK_GB }: Variables): string =>
    `${type} in ${GCP_REGION}, with a ${GCP_BOOT_DISK_GB} GB ${bootDiskOf(type)} boot disk`;
  const mayBeNew = Number(!variables.GCP_SUBNET_NAME);
  const resources = [
    billed('Control plane instance', controlPlanes, instance(variables.GCP_CONTROL_PLANE_MACHINE_TYPE, variables)),
    ...billedByPool('Worker instance', answers, HONOURS, (pool) => instance(pool.machineType, pool.variables)),
    billed('Load balancer', 1, 'Global TCP proxy with an external address, for the API server'),
    free('VPC network', mayBeNew, `${networkOf(answers)}, unless it exists`),
    billed('Cloud NAT gateway', mayBeNew, 'With its router, only in a new network'),
    free('Firewall rule', variables.GCP_NETWORK_PROJECT ? 0 : 2, 'For health checks, and between the machines'),
  ];
  return { resources, addons: [], mustAdd: [] };
}
