// flannel from upstream's release, with the NetworkPolicy controller that its Helm chart adds.
import type { Answers } from '../../../shared/common/answers.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';
import { ADDON_RELEASES } from '../components/addon-releases.ts';
import type { Addon } from './addon.ts';
import { fieldVariable, READ, rule } from './parts.ts';
import { addRules, named, podOf, releaseObjects } from './upstream.ts';

const VXLAN_BYTES = 50;

const POLICIES = {
  name: 'kube-network-policies',
  image: 'registry.k8s.io/networking/kube-network-policies:v1.0.0',
  command: ['/bin/netpol', '--hostname-override=$(MY_NODE_NAME)', '--v=2'],
  env: [fieldVariable('MY_NODE_NAME', 'spec.nodeName')],
  volumeMounts: [{ name: 'lib-modules', mountPath: '/lib/modules', readOnly: true }],
  resources: { requests: { cpu: '100m', memory: '50Mi' } },
  securityContext: { privileged: true, capabilities: { add: ['NET_ADMIN'] } },
};
const MODULES = { name: 'lib-modules', hostPath: { path: '/lib/modules' } };

async function objectsOf({ variables }: Answers, mtu: number | undefined): Promise<Manifest[]> {
  const objects = await releaseObjects('flannel', 'Documentation/kube-flannel.yml');
  const config = named(objects, ['ConfigMap'], 'kube-flannel-cfg').data as Record<string, string>;
  const backend = { Type: 'vxlan', ...(mtu && { MTU: mtu + VXLAN_BYTES }) };
  config['net-conf.json'] = JSON.stringify({ Network: variables.POD_CIDR, Backend: backend }, null, 2);
  const pod = podOf(objects, 'kube-flannel-ds');
  pod.containers.push(POLICIES);
  pod.volumes?.push(MODULES);
  addRules(
    objects,
    'flannel',
    rule('', ['pods', 'namespaces'], READ),
    rule('networking.k8s.io', ['networkpolicies'], READ),
  );
  return objects;
}

/** `mtu` is that of the pods' interfaces, which flannel otherwise works out from the node's. */
export function flannel({ mtu }: { mtu?: number } = {}): Addon {
  return {
    name: 'flannel',
    title: 'flannel',
    summary: 'Connects pods across nodes, and enforces NetworkPolicy with kube-network-policies.',
    essential: 'Without its pod network, no node is Ready and no pod can start.',
    role: 'network',
    suits: ({ variables }) => variables.POD_NETWORK === 'flannel',
    version: () => ADDON_RELEASES.flannel.version,
    settings: ({ variables }) => ({ 'pod range': variables.POD_CIDR ?? '', ...(mtu && { MTU: String(mtu) }) }),
    objects: (answers) => objectsOf(answers, mtu),
  };
}
