// Machine templates cannot be changed, so an upgrade makes new ones and points the control plane and the pools at them.
import { isCluster, MACHINE_DEPLOYMENT } from '../../../../../shared/node/kube/cluster-api.ts';
import { identityOf, type KubeObject, type Manifest, reference } from '../../../../../shared/node/kube/objects.ts';
import { sha256 } from '../../../components/hash.ts';
import type { ClusterSession } from '../../session/session.ts';
import { type CapiObject, type ClusterView, type MachineSpec, titleOf } from '../../view/view.ts';
import { type Change, refusal } from '../change.ts';
import { FIELD } from './rules.ts';

type MachineTemplate = KubeObject & { spec: { template: { spec: Record<string, unknown> } } };

export interface Stage {
  templates: Manifest[];
  changes: Change[];
}

export function machineSpecOf({ spec }: CapiObject): MachineSpec | undefined {
  return spec.machineTemplate?.spec ?? spec.machineTemplate ?? spec.template?.spec;
}

/** The machine template that `manifests` give to the control plane or to a pool. */
function templateOf(group: CapiObject, manifests: readonly Manifest[]): Manifest | undefined {
  const written = manifests.find((manifest) => identityOf(manifest) === identityOf(group));
  const ref = written && machineSpecOf(written as Manifest & CapiObject)?.infrastructureRef;
  return manifests.find(({ kind, metadata }) => kind === ref?.kind && metadata.name === ref.name);
}

/** Takes the provider's `keptOnUpgrade` fields from the templates in use, so that an upgrade brings in no new default. */
export async function withKeptFields(session: ClusterSession, manifests: readonly Manifest[]): Promise<Manifest[]> {
  const { answers, platform, management } = session;
  const fields = answers.template ? undefined : (await platform.templates?.provider())?.keptOnUpgrade;
  const { controlPlane, pools } = management.view;
  const kept = structuredClone([...manifests]);
  for (const group of fields ? [controlPlane ?? [], pools].flat() : []) {
    const template = templateOf(group, kept) as (Manifest & MachineTemplate) | undefined;
    const name = machineSpecOf(group)?.infrastructureRef?.name;
    if (!template || !name) continue;
    const inUse = await management.retryTransient(`${name} to be read`, (signal) =>
      management.client.find<MachineTemplate>(reference(template, name, template.metadata.namespace), signal),
    );
    if (inUse) for (const field of fields ?? []) template.spec.template.spec[field] = inUse.spec.template.spec[field];
  }
  return kept;
}

/** Its name follows from its content, so that a resumed upgrade makes no second one. */
function nextTemplate(group: CapiObject, manifests: readonly Manifest[], version: string): Manifest | undefined {
  const template = templateOf(group, manifests);
  if (!template?.kind.endsWith('Template')) return undefined;
  const name = `${template.metadata.name}-${sha256(JSON.stringify([version, template.spec])).slice(0, 8)}`;
  return { ...template, metadata: { ...template.metadata, name } };
}

/** Gives the control plane or a pool this version, and with `template` that machine template. */
export function groupChange(object: CapiObject, version: string, template?: string): Change {
  const machine = template === undefined ? undefined : { infrastructureRef: { name: template } };
  const machineTemplate = object.spec.machineTemplate?.spec ? machine && { spec: machine } : machine;
  const spec = object.spec.template ? { template: { spec: { version, ...machine } } } : { version, machineTemplate };
  return { object, patch: { spec }, field: FIELD };
}

function groupStage(groups: readonly CapiObject[], manifests: readonly Manifest[], version: string): Stage {
  const stage: Stage = { templates: [], changes: [] };
  for (const object of groups) {
    const template = nextTemplate(object, manifests, version);
    if (template) stage.templates.push(template);
    stage.changes.push(groupChange(object, version, template?.metadata.name));
  }
  return stage;
}

/** The control plane's stage, then the workers'. With a topology, Cluster API keeps that order itself. */
export function upgradeStages(
  view: ClusterView,
  cluster: CapiObject,
  manifests: readonly Manifest[],
  version: string,
): [Stage, Stage] {
  if (!cluster.spec.topology) {
    if (!view.controlPlane)
      throw refusal(FIELD, 'Its template has no control plane object to upgrade.', 'Replace its machines by hand.');
    return [groupStage([view.controlPlane], manifests, version), groupStage(view.pools, manifests, version)];
  }
  const variables = (manifests.find((manifest) => isCluster(manifest)) as CapiObject | undefined)?.spec.topology
    ?.variables;
  const change = { object: cluster, patch: { spec: { topology: { version, variables } } }, field: FIELD };
  return [
    { templates: [], changes: [change] },
    { templates: [], changes: [] },
  ];
}

/** A ClusterClass's templates and a MachinePool's are not ours to replace, and an image left behind would never boot the new version. */
export function refuseUnreachable(view: ClusterView, before: readonly Manifest[], after: readonly Manifest[]): void {
  const isRotated = !view.cluster?.spec.topology;
  const old = new Map(before.map((manifest) => [identityOf(manifest), JSON.stringify(manifest.spec)]));
  const stuck = after.find(
    (manifest) =>
      manifest.apiVersion.startsWith('infrastructure.') &&
      manifest.kind.endsWith(isRotated ? 'MachinePool' : 'MachineTemplate') &&
      old.get(identityOf(manifest)) !== JSON.stringify(manifest.spec),
  );
  if (!stuck) return;
  const way = isRotated
    ? `Only a ${MACHINE_DEPLOYMENT.kind}’s image can be replaced.`
    : 'Make the image a variable of the ClusterClass.';
  throw refusal(FIELD, `This upgrade would have to change ${titleOf(stuck)} in place.`, way);
}
