// What a new local cluster comes with: DNS, a default StorageClass, and the rights that our own parts need.
import { IMAGES } from '../../../components/pins.ts';
import type { Manifest } from '../../../../../shared/node/kube/objects.ts';
import { type Addons, STORAGE_PROVISIONER } from '../supervisor-plan.ts';
import { NODE_ADDRESS } from '../network.ts';
import { KUBELET_CLIENT, USUAL_PORTS } from './control-plane-programs.ts';

export const PROVISIONER_USER = 'slipway:volume-provisioner';

const RBAC = 'rbac.authorization.k8s.io';
const SYSTEM = 'kube-system';

const COREFILE = `.:53 {
    errors
    kubernetes cluster.local in-addr.arpa ip6.arpa {
        pods insecure
        fallthrough in-addr.arpa ip6.arpa
        ttl 5
    }
    forward . /etc/resolv.conf
    cache 30 {
        disable success cluster.local
        disable denial cluster.local
    }
}
`;

function binding(name: string, role: string, subject: object): Manifest {
  return {
    apiVersion: `${RBAC}/v1`,
    kind: 'ClusterRoleBinding',
    metadata: { name },
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
    subjects: [subject],
  };
}

function dns(nodeName: string, clusterIP: string, ca: string): Addons {
  const labels = { 'k8s-app': 'kube-dns' };
  const metadata = { name: 'coredns', namespace: SYSTEM, labels };
  const container = {
    name: 'coredns',
    image: IMAGES.coredns,
    args: ['-conf', '/etc/coredns/Corefile'],
    // Straight to the API server, so that it need not wait for kube-proxy.
    env: [
      { name: 'KUBERNETES_SERVICE_HOST', value: NODE_ADDRESS },
      { name: 'KUBERNETES_SERVICE_PORT', value: String(USUAL_PORTS.api) },
    ],
    volumeMounts: [{ name: 'config', mountPath: '/etc/coredns', readOnly: true }],
    securityContext: {
      runAsUser: 65_532,
      runAsNonRoot: true,
      readOnlyRootFilesystem: true,
      allowPrivilegeEscalation: false,
      capabilities: { drop: ['ALL'] },
    },
  };
  const pod = {
    serviceAccountName: 'coredns',
    dnsPolicy: 'Default',
    // So that it need not wait for the scheduler to start.
    nodeName,
    containers: [container],
    volumes: [{ name: 'config', configMap: { name: 'coredns' } }],
  };
  const rules = [
    { apiGroups: [''], resources: ['services', 'pods', 'namespaces'], verbs: ['list', 'watch'] },
    { apiGroups: ['discovery.k8s.io'], resources: ['endpointslices'], verbs: ['list', 'watch'] },
  ];
  const ports = [
    { name: 'dns', port: 53, protocol: 'UDP' },
    { name: 'dns-tcp', port: 53, protocol: 'TCP' },
  ];
  const workload = (kind: string, name: string, matchLabels: Record<string, string>): Manifest => ({
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, namespace: SYSTEM, labels: matchLabels },
    spec: { selector: { matchLabels }, template: { metadata: { labels: matchLabels }, spec: pod } },
  });
  const first = { ...labels, 'pod-template-hash': 'first' };
  return {
    early: [
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
      { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata: { name: 'system:coredns' }, rules },
      binding('system:coredns', 'system:coredns', { kind: 'ServiceAccount', name: 'coredns', namespace: SYSTEM }),
      { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { Corefile: COREFILE } },
      // What the controller manager would make seconds later. It adopts them when it starts.
      {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'kube-root-ca.crt', namespace: SYSTEM },
        data: { 'ca.crt': ca },
      },
      {
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { name: 'coredns-first-0', namespace: SYSTEM, labels: first },
        spec: pod,
      },
      workload('ReplicaSet', 'coredns-first', first),
      workload('Deployment', 'coredns', labels),
    ],
    late: [
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata: { ...metadata, name: 'kube-dns' },
        spec: { clusterIP, selector: labels, ports },
      },
    ],
  };
}

export function nodeAddons(nodeName: string, dnsAddress: string, ca: string): Addons {
  const { early, late } = dns(nodeName, dnsAddress, ca);
  const user = (name: string): object => ({ apiGroup: RBAC, kind: 'User', name });
  const own = [
    binding('slipway:kubelet-client', 'system:kubelet-api-admin', user(KUBELET_CLIENT)),
    binding(PROVISIONER_USER, 'system:persistent-volume-provisioner', user(PROVISIONER_USER)),
    {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: 'standard', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
      provisioner: STORAGE_PROVISIONER,
      reclaimPolicy: 'Delete',
      volumeBindingMode: 'Immediate',
    },
  ];
  return { early, late: [...late, ...own] };
}
