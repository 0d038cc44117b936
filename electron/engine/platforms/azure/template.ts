import type { Answers } from '../../../../shared/common/answers.ts';
import { base64, type Manifest } from '../../../../shared/node/kube/objects.ts';
import { extraArgs, kubeadmCluster } from '../kubeadm/cluster.ts';
import { CLOUD_CONFIG } from './addons.ts';
import { environmentOf } from './environments.ts';
import { IDENTITY, identityName } from './identity.ts';
import { identityFields } from './machine-identity.ts';
import { networkSpec } from './network.ts';
import { CONTROL_PLANE_SIZE, controlPlaneZones, HONOURS, resourceGroupOf, sshKeyLine, ZONES } from './questions.ts';

const { apiVersion } = IDENTITY;
export const ETCD_DISK_GB = 256;
const ETCD_DEVICE = '/dev/disk/azure/scsi1/lun0';
const ETCD_MOUNT = '/var/lib/etcddisk';
/** As upstream's templates wait. The first control plane is reached only once the load balancer's probe has seen it. */
const CONTROL_PLANE_TIMEOUT_S = 20 * 60;
/** The metadata service, and the host that the VM agent reports to. Neither can be reached through a proxy. */
const PLATFORM_ADDRESSES = ['169.254.169.254', '168.63.129.16'];

function machine(variables: Answers['variables'], vmSize: string | undefined): Record<string, unknown> {
  const { AZURE_SSH_PUBLIC_KEY_B64: key, AZURE_IMAGE_ID: image, AZURE_OS_DISK_GIB: disk } = variables;
  return {
    vmSize,
    image: image && { id: image },
    osDisk: { osType: 'Linux', diskSizeGB: Number(disk) },
    sshPublicKey: key && base64(sshKeyLine(key)),
  };
}

/** The provider makes this Secret for each machine template, and names it after the template. */
function cloudConfig({ name }: Answers): object {
  const secret = { name: `${name}-control-plane-azure-json`, key: 'control-plane-azure.json' };
  return { path: CLOUD_CONFIG, owner: 'root:root', permissions: '0600', contentFrom: { secret } };
}

/** Cluster API puts control planes in every zone of the region that is not ruled out. */
function failureDomains(answers: Answers): object | undefined {
  const zones = controlPlaneZones(answers);
  if (zones.length === 0) return undefined;
  return Object.fromEntries(ZONES.map((zone) => [zone, { controlPlane: zones.includes(zone) }]));
}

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
  return kubeadmCluster(answers, {
    honours: HONOURS,
    infrastructure: {
      apiVersion,
      kind: 'AzureCluster',
      spec: {
        identityRef: { ...IDENTITY, name: identityName(answers) },
        azureEnvironment: variables.AZURE_ENVIRONMENT,
        subscriptionID: variables.AZURE_SUBSCRIPTION_ID,
        location: variables.AZURE_LOCATION,
        resourceGroup: resourceGroupOf(answers),
        additionalTags: answers.tags,
        failureDomains: failureDomains(answers),
        networkSpec: networkSpec(answers),
      },
    },
    machineTemplate: { apiVersion, kind: 'AzureMachineTemplate' },
    controlPlane: {
      machine: {
        ...machine(variables, variables[CONTROL_PLANE_SIZE]),
        ...identityFields(answers),
        ...etcdDisk?.machine,
      },
      config: { files: [cloudConfig(answers)], ...etcdDisk?.config },
    },
    workers: (pool) => ({
      machine: {
        ...machine(pool.variables, pool.machineType),
        // By default an evicted VM is only stopped, and keeps its disk and its quota. Cluster API never starts it again.
        spotVMOptions: pool.spot ? { evictionPolicy: 'Delete' } : undefined,
      },
    }),
    node: { name: '{{ ds.meta_data["local_hostname"] }}' },
    controlPlaneTimeoutSeconds: CONTROL_PLANE_TIMEOUT_S,
    noProxy: [...PLATFORM_ADDRESSES, environmentOf(variables).addressDomain],
    clusterConfiguration: {
      controllerManager: {
        extraArgs: extraArgs({ 'cloud-provider': 'external', 'allocate-node-cidrs': 'false', 'cluster-name': name }),
      },
      ...etcdDisk?.cluster,
    },
  });
}
