import {
  binding,
  CLUSTER_ROLE,
  type Manifest,
  reference,
  ROLE,
  ROLE_BINDING,
  SERVICE,
  SERVICE_ACCOUNT,
} from '../../../shared/node/kube/objects.ts';
import { addonImage } from '../components/addon-images.ts';
import { addonImageName, PINS } from '../components/pins.ts';
import type { Addon } from './addon.ts';
import { clusterRights, deployment, labelsOf, READ, rule, UNPRIVILEGED } from './parts.ts';
import { releaseFor } from './versions.ts';

const ACCOUNT = { name: 'metrics-server', namespace: 'kube-system' };
const GROUP = 'metrics.k8s.io';
const PORT = 10_250;
const RELEASES = { 27: 'v0.7.2', 31: 'v0.8.1' };

function probe(path: string): object {
  return { httpGet: { path, port: 'https', scheme: 'HTTPS' }, timeoutSeconds: 5 };
}

/** What differs between our build and upstream's image. */
interface Source {
  image: string;
  imagePullPolicy?: string;
  /** How it trusts a kubelet. */
  trust: string;
}

function pod({ trust, ...image }: Source): object {
  // Ready before its first figures: while an API is unavailable, Kubernetes cannot delete any namespace.
  const answers = probe('/readyz?exclude=metric-storage-ready');
  const container = {
    name: ACCOUNT.name,
    ...image,
    args: [
      '--cert-dir=/tmp',
      `--secure-port=${PORT}`,
      trust,
      '--kubelet-preferred-address-types=InternalIP',
      '--kubelet-use-node-status-port',
      '--metric-resolution=15s',
    ],
    ports: [{ name: 'https', containerPort: PORT }],
    resources: { requests: { cpu: '50m', memory: '70Mi' } },
    securityContext: UNPRIVILEGED,
    startupProbe: { ...answers, periodSeconds: 1, failureThreshold: 300 },
    readinessProbe: answers,
    livenessProbe: { ...probe('/livez'), failureThreshold: 6 },
    volumeMounts: [{ name: 'tmp', mountPath: '/tmp' }],
  };
  return { containers: [container], volumes: [{ name: 'tmp', emptyDir: {} }] };
}

function objects(source: Source): Manifest[] {
  const { name, namespace } = ACCOUNT;
  const readers = Object.fromEntries(
    ['view', 'edit', 'admin'].map((role) => [`rbac.authorization.k8s.io/aggregate-to-${role}`, 'true']),
  );
  return [
    { ...reference(SERVICE_ACCOUNT, name, namespace) },
    ...clusterRights(ACCOUNT, [
      rule('', ['nodes/metrics'], ['get']),
      rule('', ['nodes', 'pods'], READ),
      rule('authentication.k8s.io', ['tokenreviews'], ['create']),
      rule('authorization.k8s.io', ['subjectaccessreviews'], ['create']),
    ]),
    {
      ...reference(ROLE_BINDING, `${name}-auth-reader`, namespace),
      ...binding({ kind: ROLE.kind, name: 'extension-apiserver-authentication-reader' }, ACCOUNT),
    },
    {
      ...CLUSTER_ROLE,
      metadata: { name: 'slipway:metrics-reader', labels: readers },
      rules: [rule(GROUP, ['nodes', 'pods'], READ)],
    },
    {
      ...reference(SERVICE, name, namespace),
      spec: { selector: labelsOf(ACCOUNT), ports: [{ name: 'https', port: 443, targetPort: 'https' }] },
    },
    deployment(ACCOUNT, 'metrics-server', pod(source)),
    {
      ...reference({ apiVersion: 'apiregistration.k8s.io/v1', kind: 'APIService' }, `v1beta1.${GROUP}`),
      spec: {
        group: GROUP,
        version: 'v1beta1',
        service: ACCOUNT,
        // metrics-server makes itself a certificate at each start.
        insecureSkipTLSVerify: true,
        groupPriorityMinimum: 100,
        versionPriority: 100,
      },
    },
  ];
}

/** For nodes that take the image that Slipway builds, and whose kubelets have certificates from the cluster's CA. */
export const metrics: Addon = {
  name: 'metrics',
  title: 'metrics-server',
  summary: 'Measures the CPU and memory of nodes and pods, for kubectl top and autoscalers.',
  version: () => PINS['metrics-server'].version,
  objects: () =>
    Promise.resolve(
      objects({
        image: addonImageName('metrics-server'),
        imagePullPolicy: 'Never',
        trust: '--kubelet-certificate-authority=/var/run/secrets/kubernetes.io/serviceaccount/ca.crt',
      }),
    ),
  images: async (cpu, context) => [await addonImage('metrics-server', cpu, context)],
};

/** For nodes that pull upstream's image. kubeadm's kubelets sign their own certificates, so those cannot be checked. */
export const pulledMetrics: Addon = {
  ...metrics,
  version: (answers) => releaseFor(RELEASES, answers),
  settings: () => ({ 'kubelet certificates': 'not checked' }),
  objects: (answers) =>
    Promise.resolve(
      objects({
        image: `registry.k8s.io/metrics-server/metrics-server:${releaseFor(RELEASES, answers)}`,
        trust: '--kubelet-insecure-tls',
      }),
    ),
  images: undefined,
};
