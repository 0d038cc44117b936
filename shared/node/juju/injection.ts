// What a workload's pods get so that their unit can be initialised and can run actions.
import { UNIT_INIT_SCRIPT } from '../../common/models/agent-image.ts';
import { DATA_DIR, POD_INIT_CONTAINER } from '../../common/models/names.ts';
import type { Container, PodBody, VolumeMount } from '../kube/workloads.ts';

export const DATA_VOLUME = 'juju-data-dir';

const DATA_MOUNT: VolumeMount = { name: DATA_VOLUME, mountPath: DATA_DIR };
const MOUNTS: VolumeMount[] = [
  DATA_MOUNT,
  { name: DATA_VOLUME, mountPath: '/usr/bin/juju-exec', subPath: 'tools/jujud' },
];
export const INJECTED_PATHS = MOUNTS.map(({ mountPath }) => mountPath);

export function podInitContainer(image: string): Container {
  return {
    name: POD_INIT_CONTAINER,
    image,
    imagePullPolicy: 'IfNotPresent',
    workingDir: DATA_DIR,
    command: ['/bin/sh'],
    args: ['-c', UNIT_INIT_SCRIPT],
    volumeMounts: [DATA_MOUNT],
  };
}

export function podInitOf(pod: PodBody): Container | undefined {
  return pod.initContainers?.find(({ name }) => name === POD_INIT_CONTAINER);
}

/** Replaces the item of that name, or appends. */
export function withNamed<Item extends { name: string }>(items: readonly Item[] = [], item: Item): Item[] {
  const index = items.findIndex(({ name }) => name === item.name);
  return index === -1 ? [...items, item] : items.with(index, item);
}

export function withMounts(container: Container, mounts: readonly VolumeMount[]): Container {
  const own = container.volumeMounts ?? [];
  const missing = mounts.filter(({ mountPath }) => !own.some((mount) => mount.mountPath === mountPath));
  return { ...container, volumeMounts: [...own, ...missing] };
}

/** Idempotent. */
export function inject(pod: PodBody, init: Container): PodBody {
  return {
    ...pod,
    initContainers: withNamed(pod.initContainers, init),
    containers: pod.containers.map((container) => withMounts(container, MOUNTS)),
    volumes: withNamed(pod.volumes, { name: DATA_VOLUME, emptyDir: {} }),
  };
}
