import { isIPv4 } from 'node:net';
import type { Answers } from '../../../../shared/common/answers.ts';
import { hostTitle, placedHosts } from '../../../../shared/common/hosts.ts';
import { withDefaults } from '../../../../shared/common/platforms.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { kubeadmCluster } from '../kubeadm/cluster.ts';
import { withPatches } from '../kubeadm/patches.ts';
import { SSH_CLUSTER, SSH_MACHINE_TEMPLATE, type SSHCluster } from './crds.ts';
import { sharedEndpoint, SSH_INFO } from './questions.ts';

export async function sshManifests(given: Answers, owner?: string): Promise<Manifest[]> {
  const answers = withDefaults(given, SSH_INFO);
  const spec: SSHCluster['spec'] = {
    owner,
    hosts: placedHosts(answers),
    controlPlaneEndpoint: sharedEndpoint(answers),
    virtualIP: answers.variables.VIRTUAL_IP ? true : undefined,
  };
  // The provider fills these in for each host, as cloud-init would.
  const address = '{{ ds.meta_data.local_ipv4 }}';
  const objects = await kubeadmCluster(answers, {
    infrastructure: { ...SSH_CLUSTER, spec },
    machineTemplate: SSH_MACHINE_TEMPLATE,
    controlPlane: { machine: {} },
    workers: ({ name }) => ({ machine: { pool: name } }),
    node: {
      name: '{{ ds.meta_data.local_hostname }}',
      kubeletArgs: { 'provider-id': '{{ ds.meta_data.provider_id }}', 'node-ip': address },
    },
    noProxy: spec.hosts.map((host) => host.nodeAddress ?? hostTitle({ address: host.address })).filter(isIPv4),
    lacksCloudController: true,
    advertiseAddress: address,
    isChangedInPlace: true,
    isUntainted: answers.workers === 0,
    // Cluster API refuses an empty ClusterConfiguration.
    clusterConfiguration: { apiServer: { certSANs: ['localhost', '127.0.0.1'] } },
  });
  return withPatches(objects, answers);
}
