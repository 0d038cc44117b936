// How a node's kubelet and kube-proxy are run, and the whole of the node's plan.
import { join } from 'node:path';
import { renderKubeconfig } from '../../../../../shared/node/kube/kubeconfig.ts';
import { LOOPBACK } from '../../../../../shared/node/process/ports.ts';
import { issue } from '../../../system/certificates.ts';
import { flags, pairFiles } from '../../../system/control-plane.ts';
import { IN_NODE, type NodePlan, type Program } from '../supervisor-plan.ts';
import { addressIn, NODE_ADDRESS, UPLINK_DNS } from '../network.ts';
import { nodeAddons, PROVISIONER_USER } from './addons.ts';
import { planContainerd } from './container-runtime.ts';
import { accessFor, API_RATE, kubernetesProgram, type PlanInputs } from './control-plane-programs.ts';

interface NodeInputs extends PlanInputs {
  server: string;
  name: string;
  dnsAddress: string;
}

async function kubelet(inputs: NodeInputs): Promise<Program> {
  const { boot, keys, server, name, dnsAddress } = inputs;
  const access = await accessFor(keys, server, { name: `system:node:${name}`, group: 'system:nodes' });
  const serving = await issue(keys.authority, { name, hosts: [name, NODE_ADDRESS] });
  const pki = boot.addAll('pki', pairFiles('kubelet', serving));
  const config = {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    featureGates: { KubeletInUserNamespace: true },
    address: NODE_ADDRESS,
    tlsCertFile: join(pki, 'kubelet.crt'),
    tlsPrivateKeyFile: join(pki, 'kubelet.key'),
    authentication: {
      anonymous: { enabled: false },
      webhook: { enabled: true },
      x509: { clientCAFile: join(pki, 'ca.crt') },
    },
    authorization: { mode: 'Webhook' },
    clusterDNS: [dnsAddress],
    clusterDomain: 'cluster.local',
    resolvConf: boot.add('pod-resolv.conf', `nameserver ${UPLINK_DNS}\n`),
    containerRuntimeEndpoint: `unix://${IN_NODE.containerdSocket}`,
    volumePluginDir: '/var/lib/volume-plugins',
    kubeAPIQPS: API_RATE.qps,
    kubeAPIBurst: API_RATE.burst,
    makeIPTablesUtilChains: false,
    cgroupsPerQOS: false,
    cgroupDriver: 'cgroupfs',
    enforceNodeAllocatable: [],
    failCgroupV1: false,
    failSwapOn: false,
    // The disk is the workstation's: how full it is says nothing about pods, and a loaded image cannot be pulled again.
    localStorageCapacityIsolation: false,
    evictionHard: { 'nodefs.available': '0%', 'imagefs.available': '0%' },
    imageGCHighThresholdPercent: 100,
  };
  return {
    name: 'kubelet',
    program: kubernetesProgram(inputs, 'kubelet'),
    args: flags({
      config: boot.add('kubelet.json', JSON.stringify(config)),
      kubeconfig: boot.add('kubelet.kubeconfig', renderKubeconfig('kubelet', access)),
      'hostname-override': name,
      'node-ip': NODE_ADDRESS,
    }),
    env: {},
    health: { url: `http://${LOOPBACK}:10248/healthz` },
  };
}

async function kubeProxy(inputs: NodeInputs): Promise<Program> {
  const { boot, keys, server, name, settings } = inputs;
  const access = await accessFor(keys, server, { name: 'system:kube-proxy' });
  const config = {
    apiVersion: 'kubeproxy.config.k8s.io/v1alpha1',
    kind: 'KubeProxyConfiguration',
    mode: 'nftables',
    hostnameOverride: name,
    clusterCIDR: settings.podCidr,
    clientConnection: {
      kubeconfig: boot.add('kube-proxy.kubeconfig', renderKubeconfig('kube-proxy', access)),
      ...API_RATE,
    },
    healthzBindAddress: `${LOOPBACK}:10256`,
    nftables: { minSyncPeriod: '50ms' },
    // Zero leaves these alone: they are the host's to set.
    conntrack: { maxPerCore: 0, tcpEstablishedTimeout: '0s', tcpCloseWaitTimeout: '0s' },
    oomScoreAdj: 0,
  };
  return {
    name: 'kube-proxy',
    program: kubernetesProgram(inputs, 'kube-proxy'),
    args: flags({ config: boot.add('kube-proxy.json', JSON.stringify(config)) }),
    env: {},
    health: { url: `http://${LOOPBACK}:10256/livez` },
  };
}

export function nodeNameOf(cluster: string): string {
  return `${cluster}-node`;
}

/** `server` is the API server's address in the node. */
export async function planNode(inputs: PlanInputs, server: string): Promise<Omit<NodePlan, 'outbound'>> {
  const { settings, keys, boot } = inputs;
  const node = { ...inputs, server, name: nodeNameOf(settings.name), dnsAddress: addressIn(settings.serviceCidr, 10) };
  const [kubeletProgram, kubeProxyProgram, provisioner] = await Promise.all([
    kubelet(node),
    kubeProxy(node),
    accessFor(keys, server, { name: PROVISIONER_USER }),
  ]);
  return {
    name: node.name,
    podCidr: settings.podCidr,
    dnsAddress: node.dnsAddress,
    containerd: planContainerd(inputs),
    kubelet: kubeletProgram,
    kubeProxy: kubeProxyProgram,
    provisioner,
    images: ['toolbox.tar', 'coredns.tar'].map((file) => boot.component(`images/${file}`, 'images', file)),
    addons: nodeAddons(node.name, node.dnsAddress, keys.authority.cert),
  };
}
