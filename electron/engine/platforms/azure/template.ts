import { type Answers, billed, free, type Plan } from '../../../../shared/common/answers.ts';
import { base64, type Manifest } from '../../../../shared/node/kube/objects.ts';
import { extraArgs, kubeadmCluster } from '../kubeadm/cluster.ts';
import { CLOUD_CONFIG } from './addons.ts';
import { IDENTITY, identityName } from './identity.ts';
import { networkOf, resourceGroupOf, sshKeyLine, WITH_CERTIFICATE } from './questions.ts';

const { apiVersion } = IDENTITY;
const OS_DISK_GB = 128;
const ETCD_DISK_GB = 256;
const ETCD_DEVICE = '/dev/disk/azure/scsi1/lun0';
const ETCD_MOUNT = '/var/lib/etcddisk';
/** Azure's built-in Contributor role. */
const CONTRIBUTOR = 'b24988ac-6180-42a0-ab88-20f7382dd24c';

/** What the cloud provider on a machine signs in with. With no identity, a control plane gets the client secret. */
function machineIdentity(answers: Answers): Record<string, unknown> {
  const { AZURE_SUBSCRIPTION_ID, USER_IDENTITY, CI_RG, CLUSTER_IDENTITY_TYPE } = answers.variables;
  const subscription = `/subscriptions/${AZURE_SUBSCRIPTION_ID}`;
  if (USER_IDENTITY) {
    const id = `${subscription}/resourceGroups/${CI_RG}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${USER_IDENTITY}`;
    return { identity: 'UserAssigned', userAssignedIdentities: [{ providerID: `azure://${id}` }] };
  }
  if (CLUSTER_IDENTITY_TYPE !== WITH_CERTIFICATE) return {};
  // The provider would hand the certificate's key to the machines as though it were a client secret.
  return {
    identity: 'SystemAssigned',
    systemAssignedIdentityRole: {
      scope: `${subscription}/resourceGroups/${resourceGroupOf(answers)}`,
      definitionID: `${subscription}/providers/Microsoft.Authorization/roleDefinitions/${CONTRIBUTOR}`,
    },
  };
}

function machine(answers: Answers, vmSize: string | undefined): Record<string, unknown> {
  const { AZURE_SSH_PUBLIC_KEY_B64: key, AZURE_IMAGE_ID: image } = answers.variables;
  return {
    vmSize,
    image: image && { id: image },
    osDisk: { osType: 'Linux', diskSizeGB: OS_DISK_GB },
    sshPublicKey: key && base64(sshKeyLine(key)),
    ...machineIdentity(answers),
  };
}

/** The provider makes this Secret for each machine template, and names it after the template. */
function cloudConfig(machineTemplate: string, key: string): object[] {
  const contentFrom = { secret: { name: `${machineTemplate}-azure-json`, key } };
  return [{ path: CLOUD_CONFIG, owner: 'root:root', permissions: '0600', contentFrom }];
}

/** The provider opens port 22 to the internet unless a rule names that port. */
const DENY_SSH = {
  name: 'deny_ssh',
  description: 'Deny SSH',
  priority: 2200,
  action: 'Deny',
  direction: 'Inbound',
  protocol: 'Tcp',
  source: '*',
  sourcePorts: '*',
  destination: '*',
  destinationPorts: '22',
};

const ETCD_DISK = {
  machine: { dataDisks: [{ nameSuffix: 'etcddisk', diskSizeGB: ETCD_DISK_GB, lun: 0 }] },
  cluster: { etcd: { local: { dataDir: `${ETCD_MOUNT}/etcd` } } },
  config: {
    diskSetup: {
      partitions: [{ device: ETCD_DEVICE, tableType: 'gpt', layout: true, overwrite: false }],
      filesystems: [{ device: ETCD_DEVICE, filesystem: 'ext4', label: 'etcd_disk' }],
    },
    mounts: [['LABEL=etcd_disk', ETCD_MOUNT]],
  },
};

export async function template(answers: Answers): Promise<Manifest[]> {
  const { name, variables } = answers;
  const etcdDisk = variables.ETCD_ENDPOINTS ? undefined : ETCD_DISK;
  const securityGroup = variables.AZURE_SSH_PUBLIC_KEY_B64
    ? undefined
    : { name: `${name}-controlplane-nsg`, securityRules: [DENY_SSH] };
  return kubeadmCluster(answers, {
    infrastructure: {
      apiVersion,
      kind: 'AzureCluster',
      spec: {
        identityRef: { ...IDENTITY, name: identityName(answers) },
        azureEnvironment: variables.AZURE_ENVIRONMENT,
        subscriptionID: variables.AZURE_SUBSCRIPTION_ID,
        location: variables.AZURE_LOCATION,
        resourceGroup: resourceGroupOf(answers),
        networkSpec: {
          vnet: { name: networkOf(answers) },
          subnets: [
            { name: 'control-plane-subnet', role: 'control-plane', securityGroup },
            { name: 'node-subnet', role: 'node' },
          ],
        },
      },
    },
    machineTemplate: { apiVersion, kind: 'AzureMachineTemplate' },
    controlPlane: {
      machine: { ...machine(answers, variables.AZURE_CONTROL_PLANE_MACHINE_TYPE), ...etcdDisk?.machine },
      config: { files: cloudConfig(`${name}-control-plane`, 'control-plane-azure.json'), ...etcdDisk?.config },
    },
    workers: (pool) => ({
      machine: machine(answers, variables.AZURE_NODE_MACHINE_TYPE),
      // Without an identity the file would hold the client secret, and the node manager needs only instance metadata.
      config: machineIdentity(answers).identity
        ? { files: cloudConfig(`${name}-${pool.name}`, 'worker-node-azure.json') }
        : {},
    }),
    node: { name: '{{ ds.meta_data["local_hostname"] }}' },
    clusterConfiguration: {
      controllerManager: {
        extraArgs: extraArgs({ 'cloud-provider': 'external', 'allocate-node-cidrs': 'false', 'cluster-name': name }),
      },
      ...etcdDisk?.cluster,
    },
  });
}

export function plan(answers: Answers): Plan {
  const { controlPlanes, workers, variables } = answers;
  const machines = controlPlanes + workers;
  const ownIdentities = machineIdentity(answers).identity === 'SystemAssigned';
  const resources = [
    free('Resource group', 1, `${resourceGroupOf(answers)} in ${variables.AZURE_LOCATION}, unless it exists`),
    billed('Control plane VM', controlPlanes, `${variables.AZURE_CONTROL_PLANE_MACHINE_TYPE}`),
    billed('Worker VM', workers, `${variables.AZURE_NODE_MACHINE_TYPE}`),
    billed('OS disk', machines, `${OS_DISK_GB} GiB each`),
    billed('etcd disk', variables.ETCD_ENDPOINTS ? 0 : controlPlanes, `${ETCD_DISK_GB} GiB each`),
    billed(
      'Load balancer',
      1,
      `Standard and public, for the API server${variables.AZURE_SSH_PUBLIC_KEY_B64 ? ' and SSH' : ''}`,
    ),
    billed('NAT gateway', 1, 'For the workers’ outbound traffic'),
    billed('Public IP address', 2, 'For the load balancer and the NAT gateway'),
    free('Virtual network', 1, `${networkOf(answers)}, with two subnets, their security groups and a route table`),
    free(
      'Role assignment',
      ownIdentities ? machines : 0,
      'Contributor on the resource group, for each VM’s own identity. Your service principal must be allowed to assign roles',
    ),
  ];
  return { resources, addons: [], mustAdd: [] };
}
