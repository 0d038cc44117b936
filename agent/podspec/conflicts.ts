// Fields that are each valid, but not together or not for this charm.
import { isDeepStrictEqual } from 'node:util';
import type { CharmInfo } from '../../shared/common/models/charm.ts';
import { DATA_VOLUME, INJECTED_PATHS } from '../../shared/node/juju/injection.ts';
import { POD_INIT_CONTAINER } from '../../shared/common/models/names.ts';
import type { PodSpec } from './schema.ts';

const STRATEGIES = {
  stateless: { types: ['RollingUpdate', 'Recreate'], settings: ['maxUnavailable', 'maxSurge'] },
  stateful: { types: ['RollingUpdate', 'OnDelete'], settings: ['partition'] },
  daemon: { types: ['RollingUpdate', 'OnDelete'], settings: ['maxUnavailable', 'maxSurge'] },
};

function repeated(field: string, names: string[]): string[] {
  const seen = new Set<string>();
  const twice = new Set(names.filter((name) => seen.has(name) || !seen.add(name)));
  return [...twice].map((name) => `${field} has "${name}" more than once`);
}

function* inContainers({ containers }: PodSpec, charm: CharmInfo): Generator<string> {
  yield* repeated(
    'containers',
    containers.map(({ name }) => name),
  );
  const sources = new Map<string, object>();
  for (const [at, { name, volumeConfig, imageDetails }] of containers.entries()) {
    if (name === POD_INIT_CONTAINER) yield `containers[${at}].name "${name}" is reserved`;
    if (imageDetails?.password && !imageDetails.username) yield `containers[${at}].imageDetails.username is required`;
    yield* repeated(
      `containers[${at}].volumeConfig`,
      volumeConfig.map(({ mountPath }) => mountPath),
    );
    for (const [index, { name: volume, mountPath, ...source }] of volumeConfig.entries()) {
      const field = `containers[${at}].volumeConfig[${index}]`;
      if (volume === DATA_VOLUME) yield `${field}.name "${volume}" is reserved`;
      if (Object.hasOwn(charm.storage, volume)) yield `${field}.name "${volume}" is the name of the charm's storage`;
      if (INJECTED_PATHS.includes(mountPath)) yield `${field}.mountPath ${mountPath} is reserved`;
      if (!isDeepStrictEqual(sources.get(volume) ?? source, source))
        yield `${field} differs from an earlier volume named "${volume}"`;
      sources.set(volume, source);
      yield* repeated(`${field}.files`, source.files?.map(({ path }) => path) ?? []);
    }
  }
}

function* inStrategy({ service: { updateStrategy } }: PodSpec, { deployment }: CharmInfo): Generator<string> {
  if (!updateStrategy) return;
  const { types, settings } = STRATEGIES[deployment.type];
  if (!types.includes(updateStrategy.type))
    yield `service.updateStrategy.type must be ${types.join(' or ')} for a ${deployment.type} charm`;
  for (const setting of Object.keys(updateStrategy.rollingUpdate ?? {}))
    if (!settings.includes(setting) || updateStrategy.type !== 'RollingUpdate')
      yield `service.updateStrategy.rollingUpdate.${setting} does not apply to ${updateStrategy.type} of a ${deployment.type} charm`;
}

export function conflictsIn(spec: PodSpec, charm: CharmInfo): string[] {
  const { pod, customResources: _, ...lists } = spec.kubernetesResources;
  return [
    ...inContainers(spec, charm),
    ...inStrategy(spec, charm),
    // Kubernetes allows neither in the pods of a StatefulSet, Deployment or DaemonSet.
    ...((pod.restartPolicy ?? 'Always') === 'Always' ? [] : ['kubernetesResources.pod.restartPolicy must be Always']),
    ...(pod.activeDeadlineSeconds
      ? ['kubernetesResources.pod.activeDeadlineSeconds is not allowed in a workload']
      : []),
    ...Object.entries(lists).flatMap(([key, list]) =>
      repeated(
        `kubernetesResources.${key}`,
        list.map(({ name }) => name),
      ),
    ),
  ];
}
