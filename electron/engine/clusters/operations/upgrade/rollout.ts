// An upgrade that replaces every machine.
import type { ClusterVolume } from '../../../../../shared/common/cluster-contents.ts';
import { MACHINE_POOL } from '../../../../../shared/node/kube/cluster-api.ts';
import { conditionOf, type Manifest } from '../../../../../shared/node/kube/objects.ts';
import { addonsStep } from '../../addons/steps.ts';
import type { ClusterWork } from '../../plan.ts';
import type { ManagementCluster } from '../../session/management.ts';
import type { ClusterSession } from '../../session/session.ts';
import type { ClusterRecord } from '../../store.ts';
import type { CapiObject, ClusterView } from '../../view/view.ts';
import { controlPlaneWait, readyWait, type Wait, workersWait } from '../../view/waits.ts';
import { attributeRefusal, tryChanges } from '../change.ts';
import { announced, type Consent, NodeVolumes, withEarlier } from '../node-volumes.ts';
import { kubeVipOf, withKubeVip } from './kube-vip.ts';
import {
  commit,
  isOriginal,
  type Origin,
  originOf,
  recordUpgrade,
  refuseTurning,
  restoreKubeadmVersion,
  stagesBack,
} from './origin.ts';
import { FIELD, type Upgrade, upgradedAnswers } from './rules.ts';
import { refuseUnreachable, type Stage, upgradeStages, withKeptFields } from './stages.ts';

/** A machine from a wrong image never joins, and the control plane replaces none until all that it has are healthy. */
function deadEndIn(view: ClusterView): CapiObject | undefined {
  return (view.controlPlane ? view.machinesOf(view.controlPlane) : []).find(
    (machine) =>
      !machine.status?.nodeRef &&
      !machine.metadata.deletionTimestamp &&
      conditionOf(machine, 'UpToDate')?.status === 'False',
  );
}

export async function rollControlPlane(management: ManagementCluster, wait: Wait): Promise<void> {
  for (;;) {
    await management.until((view) => (deadEndIn(view) ? undefined : wait(view)));
    const machine = deadEndIn(management.view);
    if (!machine) return;
    const what = `${machine.metadata.name}, which never joined, to be deleted`;
    await management.retryTransient(what, (signal) => management.client.delete(machine, signal));
    await management.until(({ machines }) =>
      machines.some(({ metadata }) => metadata.uid === machine.metadata.uid) ? what : undefined,
    );
  }
}

/** `warnings` are those of the image's checks. */
export function rolloutWork(
  session: ClusterSession,
  record: ClusterRecord,
  upgrade: Upgrade,
  consent: Consent,
  warnings: readonly string[] = [],
): ClusterWork {
  const { version, isBack } = upgrade;
  const answers = upgradedAnswers(session.answers, upgrade);
  const blamed = Object.keys(upgrade.variables ?? {}).map((variable) => `variables.${variable}`)[0] ?? FIELD;
  let origin: Origin | undefined;
  let stages: [Stage, Stage];
  let destroys: string[];

  /** Refuses unless `allowed` covers the volumes on the machines that are still to be replaced. */
  async function volumesToDestroy(allowed: Consent): Promise<ClusterVolume[]> {
    const { view } = session.management;
    // A new image replaces machines even if the version stays.
    const hasOtherImage = (machine: CapiObject): boolean =>
      origin !== undefined && isOriginal(machine, origin) !== Boolean(isBack);
    const outdated = [
      ...view.machines.filter((machine) => machine.spec.version !== version || hasOtherImage(machine)),
      ...view.ofKind(MACHINE_POOL).filter(({ spec }) => spec.template?.spec?.version !== version),
    ];
    return (await NodeVolumes.of(session)).destroyedWith(outdated, allowed, 'upgrade');
  }

  async function stagesForward(): Promise<[Stage, Stage]> {
    const { view, cluster } = session.management;
    const manifests = await session.platform.manifests(answers);
    refuseUnreachable(view, await session.manifests(), manifests);
    const [controlPlane, workers] = upgradeStages(view, cluster, await withKeptFields(session, manifests), version);
    // Only if the origin has the old one, with which the upgrade can be taken back.
    const kubeVip = origin?.kubeVip && manifests.map((one) => kubeVipOf(one as Manifest & CapiObject)).find(Boolean);
    return [withKubeVip(controlPlane, kubeVip), workers];
  }

  async function carryOut({ templates, changes }: Stage): Promise<void> {
    await session.management.apply(templates);
    for (const { object, patch } of changes) await session.management.change(object, patch);
  }

  const verb = isBack ? 'Take' : 'Upgrade';
  const target = isBack ? `back to ${version}` : `to ${version}`;
  return session.work([
    ...session.startSteps('build'),
    {
      id: 'dry-run',
      title: 'Check the change',
      async run(context) {
        const { management } = session;
        for (const warning of warnings) context.note(warning);
        origin = originOf(record, management.view);
        if (origin && version !== record.answers.kubernetesVersion) await refuseTurning(session, record, origin);
        stages = origin && isBack ? stagesBack(management.view, origin) : await stagesForward();
        for (const template of stages.flatMap(({ templates }) => templates)) {
          const attempt = (signal: AbortSignal): Promise<unknown> =>
            management.client.apply(template, signal, { dryRun: true });
          await attributeRefusal(blamed, management.retryTransient(`the ${template.kind} to be checked`, attempt));
        }
        await tryChanges(
          management,
          stages.flatMap(({ changes }) => changes),
        );
        destroys = await withEarlier(session.store, announced(await volumesToDestroy(consent), context));
        await recordUpgrade(session.store, upgrade, { origin, destroys });
      },
    },
    {
      id: 'control-plane',
      title: `${verb} the control plane ${target}`,
      async run() {
        await carryOut(stages[0]);
        await rollControlPlane(session.management, (view) => controlPlaneWait(view, { version }));
        await (isBack ? restoreKubeadmVersion(session, version) : commit(session.store));
      },
    },
    {
      id: 'machines',
      title: `${verb} the workers ${target}`,
      async run() {
        await volumesToDestroy(destroys);
        await carryOut(stages[1]);
        await session.management.until((view) => workersWait(view, { version }) ?? readyWait(view));
      },
    },
    ...(isBack ? [] : [addonsStep(session)]),
    session.settleStep(),
  ]);
}
