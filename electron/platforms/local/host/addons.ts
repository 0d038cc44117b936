// What a new local cluster comes with: DNS, a default StorageClass, and the rights that our own parts need.
import { IMAGES } from '../../../components/pins.ts';
import type { Manifest } from '../../../kube/objects.ts';
import { STORAGE_PROVISIONER } from '../guest-plan.ts';
import { KUBELET_CLIENT } from './control-plane-programs.ts';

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

function dns(nodeName: string, clusterIP: string): Manifest[] {
  const labels = { 'k8s-app': 'kube-dns' };
  const metadata = { name: 'coredns', namespace: SYSTEM, labels };
  const container = {
    name: 'coredns',
    image: IMAGES.coredns,
    args: ['-conf', '/etc/coredns/Corefile'],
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
    priorityClassName: 'system-cluster-critical',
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
  return [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
    { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata: { name: 'system:coredns' }, rules },
    binding('system:coredns', 'system:coredns', { kind: 'ServiceAccount', name: 'coredns', namespace: SYSTEM }),
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { Corefile: COREFILE } },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { ...metadata, name: 'kube-dns' },
      spec: { clusterIP, selector: labels, ports },
    },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
    },
  ];
}

export function nodeAddons(nodeName: string, dnsAddress: string): Manifest[] {
  const user = (name: string): object => ({ apiGroup: RBAC, kind: 'User', name });
  return [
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
    ...dns(nodeName, dnsAddress),
  ];
}
