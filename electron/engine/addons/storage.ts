// local-path-provisioner as the default StorageClass. A volume is a folder on the node where its pod first ran.
import {
  CONFIG_MAP,
  type Manifest,
  NAMESPACE,
  POD,
  reference,
  SERVICE_ACCOUNT,
} from '../../../shared/node/kube/objects.ts';
import { addonImage } from '../components/addon-images.ts';
import { addonImageName, PINS } from '../components/pins.ts';
import type { Addon } from './addon.ts';
import { clusterRights, CONFINED, deployment, namespaceRights, READ, rule, UNPRIVILEGED } from './parts.ts';

const VOLUMES_FOLDER = '/var/lib/slipway/volumes';
const STORAGE_CLASS = 'local-path';
/** In a namespace of its own, since it may create pods there. */
const ACCOUNT = { name: 'local-path-provisioner', namespace: 'slipway-storage' };
const CONFIG = 'local-path-config';

/** Any user of a pod may write to its volume, so the folder above shuts out the host's own users. */
const SETUP = `set -eu
chmod 700 "$(dirname "$VOL_DIR")"
mkdir -p -m 777 "$VOL_DIR"
`;

const TEARDOWN = `set -eu
case "$VOL_DIR" in
  ${VOLUMES_FOLDER}/?*) rm -rf "$VOL_DIR" ;;
  *) echo "$VOL_DIR is not in ${VOLUMES_FOLDER}" >&2; exit 1 ;;
esac
`;

/** containerd's defaults but DAC_OVERRIDE and FOWNER, which remove any user's files. The provisioner refuses `add`. */
const UNNEEDED_CAPABILITIES =
  'AUDIT_WRITE CHOWN FSETID KILL MKNOD NET_BIND_SERVICE NET_RAW SETFCAP SETGID SETPCAP SETUID SYS_CHROOT'.split(' ');

/** The provisioner runs one on a node to make or remove a folder. */
function helperPod(): Manifest {
  const container = {
    // The provisioner reads the log of a container of this name.
    name: 'helper-pod',
    image: addonImageName('local-path'),
    imagePullPolicy: 'Never',
    resources: { requests: { cpu: '10m', memory: '8Mi' } },
    securityContext: { ...CONFINED, capabilities: { drop: UNNEEDED_CAPABILITIES } },
  };
  return {
    ...reference(POD, 'helper'),
    spec: {
      automountServiceAccountToken: false,
      priorityClassName: 'system-node-critical',
      // Whatever a node's taints, a pod that tolerates them may have a volume there.
      tolerations: [{ operator: 'Exists' }],
      containers: [container],
    },
  };
}

function pod(): object {
  const container = {
    name: ACCOUNT.name,
    image: addonImageName('local-path'),
    imagePullPolicy: 'Never',
    args: [
      'start',
      `--namespace=${ACCOUNT.namespace}`,
      `--service-account-name=${ACCOUNT.name}`,
      `--configmap-name=${CONFIG}`,
      // 0 is for ever: a host may be down for longer than any count of tries.
      '--provisioning-retry-count=0',
      '--deletion-retry-count=0',
    ],
    resources: { requests: { cpu: '10m', memory: '32Mi' } },
    securityContext: UNPRIVILEGED,
    startupProbe: { httpGet: { path: '/health', port: 8080 }, periodSeconds: 1, failureThreshold: 300 },
  };
  return { containers: [container] };
}

function objects(): Manifest[] {
  const { name, namespace } = ACCOUNT;
  const nodePathMap = [{ node: 'DEFAULT_PATH_FOR_NON_LISTED_NODES', paths: [VOLUMES_FOLDER] }];
  return [
    // The helper mounts a folder of the host, which the stricter levels forbid.
    { ...NAMESPACE, metadata: { name: namespace, labels: { 'pod-security.kubernetes.io/enforce': 'privileged' } } },
    { ...reference(SERVICE_ACCOUNT, name, namespace) },
    ...clusterRights(ACCOUNT, [
      rule('', ['nodes', 'persistentvolumeclaims'], READ),
      rule('', ['persistentvolumes'], [...READ, 'create', 'patch', 'update', 'delete']),
      rule('', ['events'], ['create', 'patch']),
      rule('storage.k8s.io', ['storageclasses'], READ),
    ]),
    ...namespaceRights(ACCOUNT, [
      rule('', ['pods'], ['get', 'create', 'delete']),
      rule('', ['configmaps', 'pods/log'], ['get']),
    ]),
    {
      ...reference(CONFIG_MAP, CONFIG, namespace),
      data: {
        'config.json': JSON.stringify({ nodePathMap }),
        'helperPod.yaml': JSON.stringify(helperPod()),
        setup: SETUP,
        teardown: TEARDOWN,
      },
    },
    deployment(ACCOUNT, 'local-path', pod()),
    {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: {
        name: STORAGE_CLASS,
        // Unlike a hostPath, a local volume honours fsGroup, and is not made anew, empty, when its folder is gone.
        annotations: { 'storageclass.kubernetes.io/is-default-class': 'true', defaultVolumeType: 'local' },
      },
      provisioner: 'rancher.io/local-path',
      volumeBindingMode: 'WaitForFirstConsumer',
      reclaimPolicy: 'Delete',
    },
  ];
}

export const storage: Addon = {
  name: 'storage',
  title: 'local-path-provisioner',
  summary: 'Provides the default StorageClass, whose volumes are folders on the nodes.',
  version: () => PINS['local-path'].version,
  settings: () => ({ class: STORAGE_CLASS, folder: VOLUMES_FOLDER }),
  objects: () => Promise.resolve(objects()),
  images: async (cpu, context) => [await addonImage('local-path', cpu, context)],
};
