// local-path-provisioner as the default StorageClass. A volume is a folder on the node where its pod first ran.
import {
  CONFIG_MAP,
  type Manifest,
  NAMESPACE,
  POD,
  reference,
  SERVICE_ACCOUNT,
} from '../../../shared/node/kube/objects.ts';
import { DEFAULT_CLASS } from '../../../shared/node/kube/volumes.ts';
import { addonImage } from '../components/addon-images.ts';
import { addonImageName, PINS } from '../components/pins.ts';
import type { Addon } from './addon.ts';
import { clusterRights, CONFINED, deployment, namespaceRights, READ, rule, UNPRIVILEGED } from './parts.ts';

const VOLUMES_FOLDER = '/var/lib/slipway/volumes';
const STORAGE_CLASS = 'local-path';
/** In a namespace of its own, since it may create pods there. */
const ACCOUNT = { name: 'local-path-provisioner', namespace: 'slipway-storage' };
const CONFIG = 'local-path-config';

/** The fields of the provisioner's container and of the helper's that say what they run. */
interface Images {
  provisioner: object;
  helper: object;
}

const BUILT = { image: addonImageName('local-path'), imagePullPolicy: 'Never' };
const RELEASED: Images = {
  provisioner: {
    image: `docker.io/rancher/local-path-provisioner:${PINS['local-path'].version}`,
    command: ['/usr/bin/local-path-provisioner'],
  },
  helper: { image: 'docker.io/library/busybox:1.37.0', imagePullPolicy: 'IfNotPresent' },
};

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
function helperPod(image: object): Manifest {
  const container = {
    // The provisioner reads the log of a container of this name.
    name: 'helper-pod',
    ...image,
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

function pod(image: object): object {
  const container = {
    name: ACCOUNT.name,
    ...image,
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

function objects({ provisioner, helper }: Images): Manifest[] {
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
        'helperPod.yaml': JSON.stringify(helperPod(helper)),
        setup: SETUP,
        teardown: TEARDOWN,
      },
    },
    deployment(ACCOUNT, 'local-path', pod(provisioner)),
    {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: {
        name: STORAGE_CLASS,
        // Unlike a hostPath, a local volume honours fsGroup, and is not made anew, empty, when its folder is gone.
        annotations: { [DEFAULT_CLASS]: 'true', defaultVolumeType: 'local' },
      },
      provisioner: 'rancher.io/local-path',
      volumeBindingMode: 'WaitForFirstConsumer',
      reclaimPolicy: 'Delete',
    },
  ];
}

/** For nodes that pull upstream's images. */
export const pulledLocalPath: Addon = {
  name: 'storage',
  role: 'storage',
  title: 'local-path-provisioner',
  summary: 'Provides the default StorageClass, whose volumes are folders on the nodes.',
  version: () => PINS['local-path'].version,
  settings: () => ({ class: STORAGE_CLASS, folder: VOLUMES_FOLDER }),
  objects: () => Promise.resolve(objects(RELEASED)),
};

/** For nodes that take the image that Slipway builds. */
export const localPath: Addon = {
  ...pulledLocalPath,
  objects: () => Promise.resolve(objects({ provisioner: BUILT, helper: BUILT })),
  images: async (cpu, context) => [await addonImage('local-path', cpu, context)],
};
