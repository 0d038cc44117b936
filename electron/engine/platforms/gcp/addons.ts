// No Go module carries cloud-provider-gcp's manifest, so its objects are written here, under the names that it uses.
import {
  binding,
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  DAEMON_SET,
  type Manifest,
  reference,
  ROLE,
  ROLE_BINDING,
  SERVICE_ACCOUNT,
} from '../../../../shared/node/kube/objects.ts';
import type { Addon } from '../../addons/addon.ts';
import { calico } from '../../addons/calico.ts';
import { cloudController } from '../../addons/cloud-controller.ts';
import { flannel } from '../../addons/flannel.ts';
import { type Rule, rule } from '../../addons/parts.ts';

const NAME = 'cloud-controller-manager';
const NAMESPACE = 'kube-system';
const IMAGE = 'cloud-provider-gcp/cloud-controller-manager';
const CLOUD_CONFIG = '/etc/kubernetes/cloud.config';
const EVENTS = ['create', 'patch', 'update'];

function rights(name: string, account: string, rules: Rule[]): Manifest[] {
  const bound = binding({ kind: CLUSTER_ROLE.kind, name }, { name: account, namespace: NAMESPACE });
  return [
    { ...reference(CLUSTER_ROLE, name), rules },
    { ...reference(CLUSTER_ROLE_BINDING, name), ...bound },
  ];
}

function daemons(): Manifest {
  const container = {
    name: NAME,
    image: `registry.k8s.io/${IMAGE}:tag`,
    // No command: the program's path differs between releases.
    args: [
      '--cloud-provider=gce',
      `--cloud-config=${CLOUD_CONFIG}`,
      '--leader-elect=true',
      '--use-service-account-credentials',
      // Its allocator takes pod ranges from alias addresses, which these machines lack, and fails unless it is left out.
      '--allocate-node-cidrs=false',
      '--configure-cloud-routes=false',
      '--controllers=*,-node-ipam-controller,-node-route-controller',
    ],
    livenessProbe: {
      httpGet: { host: '127.0.0.1', path: '/healthz', port: 10_258, scheme: 'HTTPS' },
      initialDelaySeconds: 15,
      timeoutSeconds: 15,
    },
    resources: { requests: { cpu: '200m' } },
    volumeMounts: [{ name: 'cloudconfig', mountPath: CLOUD_CONFIG, readOnly: true }],
  };
  const labels = { component: NAME };
  const spec = {
    serviceAccountName: NAME,
    hostNetwork: true,
    priorityClassName: 'system-cluster-critical',
    nodeSelector: { 'node-role.kubernetes.io/control-plane': '' },
    containers: [container],
    volumes: [{ name: 'cloudconfig', hostPath: { path: CLOUD_CONFIG, type: 'FileOrCreate' } }],
  };
  return {
    ...reference(DAEMON_SET, NAME, NAMESPACE),
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}

function cloudProvider(): Manifest[] {
  const account = { name: NAME, namespace: NAMESPACE };
  return [
    { ...reference(SERVICE_ACCOUNT, NAME, NAMESPACE) },
    {
      ...reference(ROLE_BINDING, `${NAME}:apiserver-authentication-reader`, NAMESPACE),
      ...binding({ kind: ROLE.kind, name: 'extension-apiserver-authentication-reader' }, account),
    },
    ...rights(`system:${NAME}`, NAME, [
      rule('*', ['*'], ['list', 'watch']),
      rule('', ['events'], EVENTS),
      rule('events.k8s.io', ['events'], EVENTS),
      rule('coordination.k8s.io', ['leases'], ['create', 'get', 'update']),
      rule('', ['endpoints', 'serviceaccounts', 'services'], ['create', 'get', 'update']),
      rule('', ['serviceaccounts/token'], ['create']),
      rule('', ['nodes'], ['get', 'patch', 'update']),
      rule('', ['nodes/status', 'services/status'], ['patch', 'update']),
      rule('', ['namespaces'], ['get']),
      rule('', ['secrets'], ['create', 'delete', 'get', 'update']),
      rule('authentication.k8s.io', ['tokenreviews'], ['create']),
    ]),
    ...rights('system:controller:cloud-node-controller', 'cloud-node-controller', [
      rule('', ['events'], EVENTS),
      rule('', ['nodes', 'nodes/status'], ['delete', 'get', 'list', 'patch', 'update']),
      rule('', ['pods', 'pods/status'], ['delete', 'list']),
    ]),
    daemons(),
  ];
}

export const addons: Addon[] = [
  calico(),
  flannel(),
  cloudController({
    title: 'Google Cloud controller manager',
    releases: { 30: 'v30.0.0', 32: 'v32.2.4', 33: 'v33.1.1', 34: 'v34.2.0', 35: 'v35.0.8', 36: 'v36.0.7' },
    override: 'CCM_VERSION',
    isPublic: true,
    workload: [DAEMON_SET, NAME],
    image: IMAGE,
    objects: () => Promise.resolve(cloudProvider()),
  }),
];
