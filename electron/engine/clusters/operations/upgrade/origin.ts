// Where an upgrade began, so that it can be pointed elsewhere, or back, while no control plane runs the new version.
import { allVariables } from '../../../../../shared/common/pools.ts';
import type { Node } from '../../../../../shared/node/kube/core-types.ts';
import { NODE } from '../../../../../shared/node/kube/objects.ts';
import type { ClusterSession } from '../../session/session.ts';
import type { ClusterRecord, ClusterStore } from '../../store.ts';
import { type CapiObject, type ClusterView, titleOf } from '../../view/view.ts';
import { refusal } from '../change.ts';
import { kubeVipOf, withKubeVip } from './kube-vip.ts';
import { editKubeadmConfig } from './kubeadm-config.ts';
import { FIELD, tooFarToTurn, type Upgrade, upgradedAnswers } from './rules.ts';
import { groupChange, machineSpecOf, type Stage } from './stages.ts';

export type Origin = NonNullable<ClusterRecord['origin']>;

const CONTROL_PLANE_ROLE = 'node-role.kubernetes.io/control-plane';

/** Nothing for an unfinished upgrade that did not record one. */
export function originOf({ phase, origin, answers }: ClusterRecord, view: ClusterView): Origin | undefined {
  if (phase === 'upgrading') return origin;
  const templates = [view.controlPlane ?? [], view.pools].flat().flatMap((group): [string, string][] => {
    const name = machineSpecOf(group)?.infrastructureRef?.name;
    return name ? [[titleOf(group), name]] : [];
  });
  const created = view.machines.map(({ metadata }) => metadata.creationTimestamp ?? '');
  return {
    version: answers.kubernetesVersion,
    variables: allVariables(answers),
    templates: Object.fromEntries(templates),
    kubeVip: answers.template ? undefined : kubeVipOf(view.controlPlane),
    newestMachine: created.toSorted().at(-1) ?? '',
    // The topology controller takes up no other version while its control plane is upgrading.
    isLeft: view.cluster?.spec.topology && true,
  };
}

export const isOriginal = ({ metadata }: CapiObject, { newestMachine }: Origin): boolean =>
  (metadata.creationTimestamp ?? '') <= newestMachine;

export async function recordUpgrade(
  store: ClusterStore,
  upgrade: Upgrade,
  { origin, destroys }: Pick<ClusterRecord, 'origin' | 'destroys'>,
): Promise<void> {
  const answers = upgradedAnswers((await store.record()).answers, upgrade);
  await store.update({
    phase: 'upgrading',
    answers,
    destroys,
    origin: origin && { ...origin, isReturning: upgrade.isBack },
  });
}

/** From here on the upgrade can only go forwards. */
export async function commit(store: ClusterStore): Promise<void> {
  const { origin } = await store.record();
  if (origin && !origin.isLeft) await store.update({ origin: { ...origin, isLeft: true } });
}

/** A machine can join while the system is stopped, so this asks the cluster as well as its Machines. */
export async function refuseTurning(session: ClusterSession, record: ClusterRecord, origin: Origin): Promise<void> {
  if (record.phase !== 'upgrading') return;
  const { management, store } = session;
  const kube = await session.connect();
  const { items: nodes } = await management.retryTransient('the cluster to list its nodes', (signal) =>
    kube.list<Node>(NODE, undefined, signal),
  );
  const { view } = management;
  const added = (view.controlPlane ? view.machinesOf(view.controlPlane) : []).filter((one) => !isOriginal(one, origin));
  const hasJoined =
    added.some(({ status }) => status?.nodeRef) ||
    nodes.some(
      ({ metadata, spec, status }) =>
        added.some((machine) => spec?.providerID && machine.spec.providerID === spec.providerID) ||
        (metadata.labels?.[CONTROL_PLANE_ROLE] !== undefined &&
          status?.nodeInfo?.kubeletVersion === record.answers.kubernetesVersion &&
          record.answers.kubernetesVersion !== origin.version),
    );
  if (!hasJoined) return;
  await commit(store);
  throw refusal(FIELD, tooFarToTurn(record), `Finish it with \`slipway cluster resume ${store.name}\`.`);
}

/** With their first templates again, the original machines are up to date and stay. */
export function stagesBack(
  { controlPlane, pools }: ClusterView,
  { version, templates, kubeVip }: Origin,
): [Stage, Stage] {
  const stage = (groups: CapiObject[]): Stage => ({
    templates: [],
    changes: groups.map((group) => groupChange(group, version, templates[titleOf(group)])),
  });
  return [withKubeVip(stage(controlPlane ? [controlPlane] : []), kubeVip), stage(pools)];
}

/** The control plane's controller writes the version there only during a rollout, and a later join would install it. */
export function restoreKubeadmVersion(session: ClusterSession, kubernetesVersion: string): Promise<void> {
  return editKubeadmConfig(session, (configuration) => ({ ...configuration, kubernetesVersion }));
}
