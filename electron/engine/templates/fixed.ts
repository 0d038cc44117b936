// The counts and the version that a template decides for itself, whatever the answers say.
import { CLUSTERCTL_NAMES, type Shape } from '../../../shared/common/answers.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';
import { type Pool, topologyIn } from './cluster-class.ts';
import type { Template } from './read.ts';

type Group = Pool & { version?: string };

/** Each value in the places that Cluster API reads it from. One that is left unset is `undefined`. */
function valuesIn(objects: readonly Manifest[]): { [Key in keyof Shape]: (Shape[Key] | undefined)[] } {
  const specs = (kinds: RegExp): Group[] =>
    objects.filter(({ kind }) => kinds.test(kind)).map(({ spec }) => spec ?? {});
  const topology = topologyIn(objects);
  const controlPlanes = topology ? [{ ...topology.controlPlane, version: topology.version }] : specs(/ControlPlane$/);
  const pools = [
    ...specs(/^Machine(?:Deployment|Pool|Set)$/),
    ...[topology?.workers?.machineDeployments ?? [], topology?.workers?.machinePools ?? []].flat(),
  ];
  return {
    kubernetesVersion: controlPlanes.map(({ version }) => version),
    controlPlanes: controlPlanes.map(({ replicas }) => replicas),
    workers: pools.map((pool) => pool?.replicas),
  };
}

/** Answers that differ in each of the three, to see which a template follows. */
export function otherShape({ kubernetesVersion, controlPlanes, workers }: Shape): Shape {
  return {
    kubernetesVersion: kubernetesVersion.replace(/(?<=^v\d+\.\d+\.)\d+/, (patch) => String(Number(patch) + 1)),
    controlPlanes: controlPlanes + 2,
    workers: workers + 1,
  };
}

/** Has a key for each answer that the template ignores, with what it makes instead, if it says. */
export function fixedBy(template: Template, objects: readonly Manifest[], others: readonly Manifest[]): Partial<Shape> {
  const [values, otherValues] = [valuesIn(objects), valuesIn(others)];
  const total = (counts: (number | undefined)[]): number =>
    counts.reduce<number>((sum, count) => sum + (typeof count === 'number' ? count : 1), 0);
  const [version] = values.kubernetesVersion;
  const made = {
    kubernetesVersion: typeof version === 'string' ? version.replace(/^(?=\d)/, 'v') : undefined,
    controlPlanes: total(values.controlPlanes) || undefined,
    workers: total(values.workers),
  };
  const isFollowed = (key: keyof Shape): boolean =>
    values[key].some((value) => value !== undefined)
      ? JSON.stringify(values[key]) !== JSON.stringify(otherValues[key])
      : // A managed cluster or an autoscaler takes it in a field of its own.
        template.variables.some(({ name }) => name === CLUSTERCTL_NAMES[key]);
  return Object.fromEntries(Object.entries(made).filter(([key]) => !isFollowed(key as keyof Shape)));
}
