// flannel and kube-router's NetworkPolicy controller, as the one program of assets/components/flannel.
import type { Answers } from '../../../shared/common/answers.ts';
import { DAEMON_SET, type Manifest, reference, SERVICE_ACCOUNT } from '../../../shared/node/kube/objects.ts';
import { addonImage } from '../components/addon-images.ts';
import { addonImageName, PINS } from '../components/pins.ts';
import type { Addon } from './addon.ts';
import { clusterRights, CONFINED, fieldVariable, podsOf, READ, rule } from './parts.ts';

const ACCOUNT = { name: 'pod-network', namespace: 'kube-system' };
const CNI_FOLDER = '/etc/cni/net.d';
const READY_FILE = '/tmp/ready';

function pod({ variables }: Answers): object {
  const isReady = { exec: { command: ['test', '-e', READY_FILE] }, timeoutSeconds: 10 };
  const container = {
    name: ACCOUNT.name,
    image: addonImageName('flannel'),
    imagePullPolicy: 'Never',
    args: [
      '--kubeconfig=/etc/kube-proxy/kubeconfig.conf',
      '--node-address=$(NODE_ADDRESS)',
      `--pod-cidr=${variables.POD_CIDR}`,
      `--service-cidr=${variables.SERVICE_CIDR}`,
      `--cni-file=${CNI_FOLDER}/10-slipway.conflist`,
      `--ready-file=${READY_FILE}`,
    ],
    env: [fieldVariable('NODE_NAME', 'spec.nodeName'), fieldVariable('NODE_ADDRESS', 'status.hostIP')],
    resources: { requests: { cpu: '50m', memory: '50Mi' } },
    securityContext: { ...CONFINED, capabilities: { drop: ['ALL'], add: ['NET_ADMIN', 'NET_RAW'] } },
    startupProbe: { ...isReady, periodSeconds: 1, failureThreshold: 600 },
    readinessProbe: { ...isReady, periodSeconds: 15, failureThreshold: 1 },
    terminationMessagePolicy: 'FallbackToLogsOnError',
    volumeMounts: [
      { name: 'cni', mountPath: CNI_FOLDER },
      { name: 'kubeconfig', mountPath: '/etc/kube-proxy', readOnly: true },
      { name: 'tmp', mountPath: '/tmp' },
    ],
  };
  return {
    hostNetwork: true,
    priorityClassName: 'system-node-critical',
    tolerations: [{ operator: 'Exists' }],
    containers: [container],
    volumes: [
      { name: 'cni', hostPath: { path: CNI_FOLDER, type: 'DirectoryOrCreate' } },
      // kubeadm's file names the control plane's own address and the pod's own token. The address of the `kubernetes`
      // Service would not do: a host with no default route cannot reach it before this pod has run.
      {
        name: 'kubeconfig',
        configMap: { name: 'kube-proxy', items: [{ key: 'kubeconfig.conf', path: 'kubeconfig.conf' }] },
      },
      { name: 'tmp', emptyDir: {} },
    ],
  };
}

function objects(answers: Answers): Manifest[] {
  const { name, namespace } = ACCOUNT;
  return [
    { ...reference(SERVICE_ACCOUNT, name, namespace) },
    ...clusterRights(ACCOUNT, [
      rule('', ['nodes'], READ),
      rule('', ['nodes/status'], ['patch']),
      rule('', ['pods', 'namespaces'], ['list', 'watch']),
      rule('networking.k8s.io', ['networkpolicies'], ['list', 'watch']),
    ]),
    { ...reference(DAEMON_SET, name, namespace), spec: podsOf(ACCOUNT, 'flannel', pod(answers)) },
  ];
}

export const podNetwork: Addon = {
  name: 'pod-network',
  title: 'flannel and kube-router',
  summary: 'Connects pods on different nodes, and enforces NetworkPolicy.',
  essential: 'Without it, pods on different nodes cannot reach each other, and a new node never becomes ready.',
  version: () => PINS.flannel.version,
  settings: ({ variables }) => ({
    'pod range': variables.POD_CIDR ?? '',
    'service range': variables.SERVICE_CIDR ?? '',
  }),
  objects: (answers) => Promise.resolve(objects(answers)),
  images: async (cpu, context) => [await addonImage('flannel', cpu, context)],
};
