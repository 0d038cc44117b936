// A cloud's CSI driver with a default StorageClass, and the changes that upstream's manifests for them have in common.
import type { Answers } from '../../../shared/common/answers.ts';
import { type Manifest, reference } from '../../../shared/node/kube/objects.ts';
import { DEFAULT_CLASS, STORAGE_CLASS } from '../../../shared/node/kube/volumes.ts';
import type { Addon } from './addon.ts';
import { named } from './upstream.ts';

/** The same in every cloud, so that a bundle can name it. */
const CLASS_NAME = 'cloud-disk';
const CONTROL_PLANE = 'node-role.kubernetes.io/control-plane';
const CLUSTER_WIDE = ['ClusterRole', 'ClusterRoleBinding', 'CSIDriver', 'PriorityClass'];

interface CsiDriver extends Pick<Addon, 'title' | 'version' | 'objects' | 'inherited' | 'needs'> {
  /** Completes "whose volumes are …". */
  volumes: string;
  provisioner: string;
  parameters: (answers: Answers) => Record<string, string>;
  /** The parameters that are shown, by the word that they are shown with. */
  shown?: Record<string, string>;
}

export function csiStorage({ volumes, provisioner, parameters, shown = {}, objects, ...driver }: CsiDriver): Addon {
  const storageClass = (answers: Answers): Manifest => ({
    ...STORAGE_CLASS,
    metadata: { ...reference(STORAGE_CLASS, CLASS_NAME).metadata, annotations: { [DEFAULT_CLASS]: 'true' } },
    provisioner,
    parameters: parameters(answers),
    // A disk is in one zone, so it is made once its pod has a node.
    volumeBindingMode: 'WaitForFirstConsumer',
    allowVolumeExpansion: true,
    reclaimPolicy: 'Delete',
  });
  function settings(answers: Answers): Record<string, string> {
    const values = parameters(answers);
    const pairs = Object.entries(shown).flatMap(([word, name]) =>
      values[name] ? [[word, values[name]] as const] : [],
    );
    return { class: CLASS_NAME, ...Object.fromEntries(pairs) };
  }
  return {
    ...driver,
    name: 'storage',
    role: 'storage',
    summary: `Provides the default StorageClass, whose volumes are ${volumes}.`,
    settings,
    objects: async (answers) => [...(await objects(answers)), storageClass(answers)],
  };
}

/** The cost tags as `key=value`. No driver can be given a key that holds `=`. */
export function diskTags({ tags = {} }: Answers): string[] {
  return Object.entries(tags).flatMap(([key, value]) => (key.includes('=') ? [] : [`${key}=${value}`]));
}

/** What kustomize's `namespace` does. */
export function inNamespace(objects: Manifest[], namespace: string): Manifest[] {
  for (const { kind, metadata, subjects } of objects) {
    if (CLUSTER_WIDE.includes(kind)) delete metadata.namespace;
    else metadata.namespace = namespace;
    for (const subject of (subjects ?? []) as { namespace?: string }[]) subject.namespace = namespace;
  }
  return objects;
}

export interface DriverContainer {
  name: string;
  image: string;
  args: string[];
  env?: { name: string; value?: string }[];
  volumeMounts?: { name: string }[];
}

export interface DriverPod {
  containers: DriverContainer[];
  volumes: { name: string }[];
  [field: string]: unknown;
}

/** The pod template of that workload, to be changed in place. */
export function driverPod(objects: readonly Manifest[], name: string): DriverPod {
  return (named(objects, ['Deployment', 'DaemonSet'], name).spec as { template: { spec: DriverPod } }).template.spec;
}

export function containerOf({ containers }: DriverPod, name: string): DriverContainer {
  const found = containers.find((one) => one.name === name);
  if (!found) throw new Error(`Upstream's manifest has no container named ${name}`);
  return found;
}

/**
 * Runs one pod of the driver's controller on a control plane, in that machine's network, since only those machines
 * have rights in the cloud. It tolerates no other taint, so a node that is being drained does not get it back.
 */
export function runOnControlPlane(objects: readonly Manifest[], name: string): DriverPod {
  // Two would want the same ports of a cluster's only control plane.
  Object.assign(named(objects, ['Deployment'], name).spec as object, { replicas: 1, strategy: { type: 'Recreate' } });
  const pod = driverPod(objects, name);
  delete pod.affinity;
  return Object.assign(pod, {
    hostNetwork: true,
    nodeSelector: { 'kubernetes.io/os': 'linux', [CONTROL_PLANE]: '' },
    tolerations: [{ key: CONTROL_PLANE, operator: 'Exists', effect: 'NoSchedule' }],
  });
}
