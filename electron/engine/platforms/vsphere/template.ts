import type { Answers } from '../../../../shared/common/answers.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { upstreamObjects } from '../../addons/upstream.ts';
import { calico } from '../../addons/calico.ts';
import { listeningOn, upstreamConfigs } from '../cloud/kube-vip.ts';
import { endpointOf } from '../cloud/virtual-ip.ts';
import { kubeadmCluster } from '../kubeadm/cluster.ts';
import { cloudProviderObjects, cloudProviderVersion, storageObjects } from './addons.ts';
import { serverOf, thumbprintOf } from './server.ts';

export const API_VERSION = 'infrastructure.cluster.x-k8s.io/v1beta2';

/** It takes the VSphereCluster's thumbprint, which unlike its own can be changed when a certificate is renewed. */
function machineOf(answers: Answers): Record<string, unknown> {
  const { variables } = answers;
  return {
    server: serverOf(answers).host,
    datacenter: variables.VSPHERE_DATACENTER,
    resourcePool: variables.VSPHERE_RESOURCE_POOL,
    datastore: variables.VSPHERE_DATASTORE,
    storagePolicyName: variables.VSPHERE_STORAGE_POLICY,
    folder: variables.VSPHERE_FOLDER,
    template: variables.VSPHERE_TEMPLATE,
    cloneMode: variables.VSPHERE_CLONE_MODE,
    numCPUs: Number(variables.VSPHERE_NUM_CPUS),
    memoryMiB: Number(variables.VSPHERE_MEM_MIB),
    diskGiB: Number(variables.VSPHERE_DISK_GIB),
    network: { devices: [{ networkName: variables.VSPHERE_NETWORK, dhcp4: true }] },
    os: 'Linux',
    powerOffMode: 'trySoft',
  };
}

export async function template(answers: Answers): Promise<Manifest[]> {
  const { variables } = answers;
  const endpoint = endpointOf(answers);
  const upstream = await upstreamObjects('vsphere', 'templates/cluster-template.yaml', {
    CPI_IMAGE_K8S_VERSION: cloudProviderVersion(answers),
  });
  const configs = upstreamConfigs(upstream, variables.VSPHERE_SSH_AUTHORIZED_KEY, {
    address: endpoint.host,
    port: String(endpoint.port),
    vip_interface: variables.VIP_NETWORK_INTERFACE ?? '',
  });
  const machine = machineOf(answers);
  const cluster = await kubeadmCluster(answers, {
    infrastructure: {
      apiVersion: API_VERSION,
      kind: 'VSphereCluster',
      spec: {
        server: serverOf(answers).host,
        thumbprint: thumbprintOf(answers),
        identityRef: { kind: 'Secret', name: answers.name },
        controlPlaneEndpoint: endpoint,
      },
    },
    machineTemplate: { apiVersion: API_VERSION, kind: 'VSphereMachineTemplate' },
    controlPlane: { machine, config: configs.controlPlane },
    workers: { machine, config: configs.workers },
    node: { name: '{{ local_hostname }}', criSocket: '/var/run/containerd/containerd.sock' },
    addons: {
      calico: await calico(answers),
      'cloud-provider': cloudProviderObjects(upstream, answers),
      csi: storageObjects(upstream, answers),
    },
  });
  return listeningOn(endpoint.port, cluster);
}
