// A provider knows its resources by the cluster's name, so it would take over and delete those of another cluster
// with the same name.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Finding } from '../../../../shared/common/checks.ts';
import { codeOf } from '../../../../shared/common/errors.ts';
import { isClusterClass } from '../../../../shared/node/kube/cluster-api.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';

/** What Cluster API adds to the name of what it generates. */
const SUFFIX = '-[bcdfghjklmnpqrstvwxz24-9]{5}';

/** `found` is a resource of such a cluster, if there is one. `place` is where it was looked for. */
export function nameFinding({ name }: Answers, place: string, found: string | undefined): Finding {
  if (!found) return { status: 'pass', detail: `No other cluster in ${place} is named ${name}.` };
  return {
    status: 'block',
    detail: `${found} in ${place} belongs to another cluster named ${name}.`,
    fix: 'Choose another name, or delete that cluster first.',
    field: 'name',
  };
}

/** A warning for when neither more rights nor a retry would let Slipway check the name. */
export function cannotLook({ name }: Answers, why: string): Finding {
  return {
    status: 'warn',
    detail: `Not checked. ${why}`,
    fix: `Make sure that no other cluster there is named ${name}: this one could take it over, and delete it.`,
    field: 'name',
  };
}

/** Turns "not found" into `undefined`. Any other failure says nothing of whether the resource is there. */
export function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== 'cloud-not-found') throw error;
  return undefined;
}

/** The spec of a template's object of that kind, or as much of it as its ClusterClass does not patch. */
export function specIn<Spec>(objects: readonly Manifest[], kind: string): Partial<Spec> | undefined {
  const own = objects.find((object) => object.kind === kind);
  if (own) return own.spec ?? {};
  const ofClass = objects.find((object) => object.kind === `${kind}Template`);
  if (!ofClass) return undefined;
  const spec = (ofClass.spec as { template?: { spec?: object } } | undefined)?.template?.spec ?? {};
  const classes = JSON.stringify(objects.filter(isClusterClass));
  const unpatched = Object.entries(spec).filter(([field]) => !classes.includes(`/spec/template/spec/${field}`));
  return Object.fromEntries(unpatched) as Partial<Spec>;
}

/** Whether a machine is named as this cluster's would be, by Slipway's template, upstream's or that of `objects`. */
export function isMachineOf({ name, pools = [] }: Answers, objects: readonly Manifest[]): (machine: string) => boolean {
  const groups = objects.filter(({ kind }) => /ControlPlane$|^MachineDeployment$/.test(kind));
  const stems = [
    `${name}(-control-plane|-kcp|-wmd|-md-\\d+)?`,
    ...pools.map((pool) => `${name}-${pool.name}`),
    ...groups.map(({ metadata }) => RegExp.escape(metadata.name)),
  ];
  const pattern = new RegExp(`^(${stems.join('|')})(-z\\d)?(${SUFFIX}){1,3}$`);
  return (machine) => pattern.test(machine);
}
