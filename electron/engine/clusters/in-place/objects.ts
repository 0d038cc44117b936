// Cluster API replaces a machine whose objects differ from its group's, and that would wipe its host. So they are
// changed only while the Cluster is paused, and it is unpaused only once they agree. The control plane's object is
// changed first, and the rest follow from it, so a run that finds them half changed can always finish.
import { isDeepStrictEqual } from 'node:util';
import coerce from 'semver/functions/coerce.js';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import {
  CLUSTER,
  CONTROL_PLANE_LABEL,
  KUBEADM_CONTROL_PLANE,
  MACHINE,
  MACHINE_DEPLOYMENT,
  KUBEADM_CONFIG,
} from '../../../../shared/node/kube/cluster-api.ts';
import { conditionOf, isTrue, type Kind, type KubeObject } from '../../../../shared/node/kube/objects.ts';
import type { StepContext } from '../../runs/run.ts';
import type { ManagementCluster } from '../session/management.ts';
import type { ClusterSession } from '../session/session.ts';
import { type CapiObject, type ClusterView, titleOf } from '../view/view.ts';

const MACHINE_SET: Kind = { ...CLUSTER, kind: 'MachineSet' };
/** The control plane's controller expects this gate in its machines' configuration, for these minor versions. */
const LOCAL_MODE = { gate: 'ControlPlaneKubeletLocalMode', from: 31, before: 36 };
const COMPONENTS = ['apiServer', 'controllerManager', 'scheduler'] as const;

/** The part of a ClusterConfiguration that holds the control plane's arguments. */
export type Arguments = Partial<Record<(typeof COMPONENTS)[number], { extraArgs?: unknown[] | null }>>;
type ClusterConfiguration = Arguments & { featureGates?: Record<string, boolean> };

interface Described extends KubeObject {
  spec?: {
    version?: string;
    template?: { spec?: { version?: string } };
    clusterConfiguration?: ClusterConfiguration;
    kubeadmConfigSpec?: { clusterConfiguration?: ClusterConfiguration };
  };
}

export function configurationOf(object: KubeObject): ClusterConfiguration {
  const { spec } = object as Described;
  return spec?.kubeadmConfigSpec?.clusterConfiguration ?? spec?.clusterConfiguration ?? {};
}

/** A merge patch that gives `has` the arguments of `wanted`. Nothing if it has them. */
export function argumentChanges(has: Arguments, wanted: Arguments): Arguments | undefined {
  const changes = COMPONENTS.filter(
    (component) => !isDeepStrictEqual(has[component]?.extraArgs ?? [], wanted[component]?.extraArgs ?? []),
  ).map((component): [string, object | null] => {
    const extraArgs = wanted[component]?.extraArgs ?? null;
    // The schema refuses an empty section.
    return [component, wanted[component] ? { extraArgs } : null];
  });
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}

/** kubeadm's own copy of the configuration, as that version needs it. It refuses a gate that it no longer knows. */
export function upgradedConfiguration(
  has: ClusterConfiguration,
  version: string,
  changes: Arguments = {},
): ClusterConfiguration {
  const upgraded = structuredClone(has);
  if ((coerce(version)?.minor ?? 0) >= LOCAL_MODE.before) delete upgraded.featureGates?.[LOCAL_MODE.gate];
  for (const component of COMPONENTS.filter((one) => one in changes))
    upgraded[component] = { ...has[component], extraArgs: changes[component]?.extraArgs ?? [] };
  return upgraded;
}

function configPatch(config: Described, controlPlane: Described): object | undefined {
  const [has, wanted] = [configurationOf(config), configurationOf(controlPlane)];
  const { minor = 0 } = coerce(controlPlane.spec?.version) ?? {};
  const isExpected = minor >= LOCAL_MODE.from && minor < LOCAL_MODE.before;
  const gates = { ...(isExpected && { [LOCAL_MODE.gate]: true }), ...wanted.featureGates };
  const removed = Object.fromEntries(Object.keys(has.featureGates ?? {}).map((gate) => [gate, null]));
  const featureGates = Object.keys(gates).length > 0 ? { ...removed, ...gates } : null;
  const clusterConfiguration = {
    ...argumentChanges(has, wanted),
    ...(!isDeepStrictEqual(has.featureGates ?? {}, gates) && { featureGates }),
  };
  return Object.keys(clusterConfiguration).length > 0 ? { clusterConfiguration } : undefined;
}

/** The patch for the spec of each object that does not yet agree with the control plane's. */
export function disagreements(objects: readonly Described[]): { object: Described; spec: object }[] {
  const controlPlane = objects.find(({ kind }) => kind === KUBEADM_CONTROL_PLANE.kind);
  const version = controlPlane?.spec?.version;
  function patchOf(object: Described): object | false | undefined {
    const { kind, metadata, spec } = object;
    if (!controlPlane || object === controlPlane) return undefined;
    if (kind === KUBEADM_CONFIG.kind)
      return metadata.labels?.[CONTROL_PLANE_LABEL] !== undefined && configPatch(object, controlPlane);
    if (kind === MACHINE.kind) return spec?.version !== version && { version };
    return spec?.template?.spec?.version !== version && { template: { spec: { version } } };
  }
  return objects.flatMap((object) => {
    const spec = patchOf(object);
    return spec ? [{ object, spec }] : [];
  });
}

const groupsOf = ({ controlPlane, pools }: ClusterView): CapiObject[] => [controlPlane ?? [], pools].flat();

/** Resolves once the controllers that could replace a machine have said that they are paused. */
export async function pauseCluster(management: ManagementCluster): Promise<void> {
  if (!management.cluster.spec.paused) await management.change(management.cluster, { spec: { paused: true } });
  await management.until((view) => {
    const working = groupsOf(view).find((group) => !isTrue(group, 'Paused'));
    return working && `${titleOf(working)} to pause`;
  });
}

/** For a paused Cluster. It reads the objects back until none is left to change. */
export async function alignObjects(management: ManagementCluster): Promise<void> {
  const { client } = management;
  const kinds = [KUBEADM_CONTROL_PLANE, KUBEADM_CONFIG, MACHINE, MACHINE_SET, MACHINE_DEPLOYMENT];
  await management.retryTransient('Cluster API’s objects to be brought up to date', async (signal) => {
    const find = async (): Promise<ReturnType<typeof disagreements>> => {
      const lists = await Promise.all(kinds.map((kind) => client.list<Described>(kind, undefined, signal)));
      return disagreements(lists.flatMap(({ items }) => items));
    };
    for (const { object, spec } of await find()) await client.patch(object, { spec }, '', signal);
    const [left] = await find();
    if (left) throw wouldReplace(`${titleOf(left.object)} did not keep its change.`);
  });
}

function wouldReplace(why: string): SlipwayError {
  return new SlipwayError('would-replace', `The Cluster stays paused, or Cluster API would replace a machine. ${why}`, {
    remedy:
      'The cluster itself runs. If you have edited its Cluster API objects, undo that during `slipway cluster reconcile`, then resume.',
  });
}

/** A verdict on the object as it is now. */
function currentVerdict(machine: CapiObject): { status: string; message?: string } | undefined {
  const verdict = conditionOf(machine, 'UpToDate');
  return verdict?.observedGeneration === machine.metadata.generation ? verdict : undefined;
}

/** Gives the control plane `spec` and the rest what follows, unpauses, and sees that no machine is replaced. */
export async function resumeCluster(session: ClusterSession, spec: object, context: StepContext): Promise<void> {
  await pauseCluster(session.management);
  const { controlPlane } = session.management.view;
  if (controlPlane) await session.management.change(controlPlane, { spec });
  await alignObjects(session.management);
  // A controller caches each kind apart, so it could see the unpause before a change. A new one has seen them all.
  await session.management.stop();
  await session.systemStep('build').run(context);

  const { management } = session;
  const known = new Set(management.view.machines.map(({ metadata }) => metadata.uid));
  function troubleIn({ machines }: ClusterView): string | undefined {
    const outdated = machines.find((machine) => currentVerdict(machine)?.status === 'False');
    if (outdated) return `${outdated.metadata.name} is not up to date: ${currentVerdict(outdated)?.message ?? ''}`;
    const other = machines.find(({ metadata }) => !known.has(metadata.uid) || metadata.deletionTimestamp);
    return other && `${other.metadata.name} is being ${other.metadata.deletionTimestamp ? 'deleted' : 'made'}.`;
  }
  await management.change(management.cluster, { spec: { paused: null } });
  await management.until((view) => {
    const unjudged = [
      ...groupsOf(view).filter(
        (one) => isTrue(one, 'Paused') || one.status?.observedGeneration !== one.metadata.generation,
      ),
      ...view.machines.filter((machine) => !currentVerdict(machine)),
    ][0];
    return troubleIn(view) ? undefined : unjudged && `Cluster API to find ${titleOf(unjudged)} up to date`;
  });
  const trouble = troubleIn(management.view);
  if (!trouble) return;
  await pauseCluster(management);
  throw wouldReplace(trouble);
}
