// Machine templates cannot be changed, so an upgrade makes new ones and points the control plane and the pools at them.
import type { ClusterVolume } from '../../../../../shared/common/cluster-contents.ts';
import { refuseProblems } from '../../../../../shared/common/errors.ts';
import type { Question } from '../../../../../shared/common/platforms.ts';
import type { RequestFor } from '../../../../../shared/common/requests.ts';
import { isCluster, MACHINE_DEPLOYMENT, MACHINE_POOL } from '../../../../../shared/node/kube/cluster-api.ts';
import {
  conditionOf,
  identityOf,
  type KubeObject,
  type Manifest,
  reference,
} from '../../../../../shared/node/kube/objects.ts';
import { problemsOf } from '../../../answers/problems.ts';
import { questionsFor } from '../../../answers/questions.ts';
import { sha256 } from '../../../components/hash.ts';
import type { Plan, PlanOptions } from '../../../runs/plan.ts';
import { type ClusterWork, existing, managedRecord, planOnCluster, type Resume } from '../../plan.ts';
import { requireCapability } from '../../capabilities.ts';
import { withCopies } from '../../secrets/inputs.ts';
import type { ManagementCluster } from '../../session/management.ts';
import { ClusterSession } from '../../session/session.ts';
import { type CapiObject, type ClusterView, type MachineSpec, titleOf } from '../../view/view.ts';
import { controlPlaneWait, readyWait, workersWait } from '../../view/waits.ts';
import { attributeRefusal, type Change, refusal, tryChanges } from '../change.ts';
import { announced, type Consent, NodeVolumes } from '../node-volumes.ts';
import { secretProblems, type Upgrade, upgradedAnswers, upgradeProblems } from './rules.ts';

const FIELD = 'kubernetesVersion';

type MachineTemplate = KubeObject & { spec: { template: { spec: Record<string, unknown> } } };

interface Stage {
  templates: Manifest[];
  changes: Change[];
}

function machineSpecOf({ spec }: CapiObject): MachineSpec | undefined {
  return spec.machineTemplate?.spec ?? spec.machineTemplate ?? spec.template?.spec;
}

/** The machine template that `manifests` give to the control plane or to a pool. */
function templateOf(group: CapiObject, manifests: readonly Manifest[]): Manifest | undefined {
  const written = manifests.find((manifest) => identityOf(manifest) === identityOf(group));
  const ref = written && machineSpecOf(written as Manifest & CapiObject)?.infrastructureRef;
  return manifests.find(({ kind, metadata }) => kind === ref?.kind && metadata.name === ref.name);
}

/** Takes the provider's `keptOnUpgrade` fields from the templates in use, so that an upgrade brings in no new default. */
async function withKeptFields(session: ClusterSession, manifests: readonly Manifest[]): Promise<Manifest[]> {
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

function groupStage(groups: readonly CapiObject[], manifests: readonly Manifest[], version: string): Stage {
  const stage: Stage = { templates: [], changes: [] };
  for (const object of groups) {
    const template = nextTemplate(object, manifests, version);
    const machine = template && { infrastructureRef: { name: template.metadata.name } };
    const machineTemplate = object.spec.machineTemplate?.spec ? machine && { spec: machine } : machine;
    const spec = object.spec.template ? { template: { spec: { version, ...machine } } } : { version, machineTemplate };
    if (template) stage.templates.push(template);
    stage.changes.push({ object, patch: { spec }, field: FIELD });
  }
  return stage;
}

/** The control plane's stage, then the workers'. With a topology, Cluster API keeps that order itself. */
function upgradeStages(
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
function refuseUnreachable(view: ClusterView, before: readonly Manifest[], after: readonly Manifest[]): void {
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

/** A machine from a wrong image never joins, and the control plane replaces none until all that it has are healthy. */
function deadEndIn(view: ClusterView): CapiObject | undefined {
  return (view.controlPlane ? view.machinesOf(view.controlPlane) : []).find(
    (machine) =>
      !machine.status?.nodeRef &&
      !machine.metadata.deletionTimestamp &&
      conditionOf(machine, 'UpToDate')?.status === 'False',
  );
}

async function rollControlPlane(management: ManagementCluster, version: string): Promise<void> {
  for (;;) {
    await management.until((view) => (deadEndIn(view) ? undefined : controlPlaneWait(view, { version })));
    const machine = deadEndIn(management.view);
    if (!machine) return;
    const what = `${machine.metadata.name}, which never joined, to be deleted`;
    await management.retryTransient(what, (signal) => management.client.delete(machine, signal));
    await management.until(({ machines }) =>
      machines.some(({ metadata }) => metadata.uid === machine.metadata.uid) ? what : undefined,
    );
  }
}

function upgradeWork(session: ClusterSession, upgrade: Upgrade, consent: Consent): ClusterWork {
  const { version } = upgrade;
  const answers = upgradedAnswers(session.answers, upgrade);
  const blamed = Object.keys(upgrade.variables ?? {}).map((variable) => `variables.${variable}`)[0] ?? FIELD;
  let stages: [Stage, Stage];
  let destroys: string[];

  /** Refuses unless `allowed` covers the volumes on the machines that are still to be replaced. */
  async function volumesToDestroy(allowed: Consent): Promise<ClusterVolume[]> {
    const { view } = session.management;
    const outdated = [
      ...view.machines.filter(({ spec }) => spec.version !== version),
      ...view.ofKind(MACHINE_POOL).filter(({ spec }) => spec.template?.spec?.version !== version),
    ];
    return (await NodeVolumes.of(session)).destroyedWith(outdated, allowed, 'upgrade');
  }

  async function carryOut({ templates, changes }: Stage): Promise<void> {
    await session.management.apply(templates);
    for (const { object, patch } of changes) await session.management.change(object, patch);
  }

  return session.work([
    ...session.startSteps('build'),
    {
      id: 'dry-run',
      title: 'Check the change',
      async run(context) {
        const { management, store } = session;
        const manifests = await session.platform.manifests(answers);
        refuseUnreachable(management.view, await session.manifests(), manifests);
        const kept = await withKeptFields(session, manifests);
        stages = upgradeStages(management.view, management.cluster, kept, version);
        for (const template of stages.flatMap(({ templates }) => templates)) {
          const attempt = (signal: AbortSignal): Promise<unknown> =>
            management.client.apply(template, signal, { dryRun: true });
          await attributeRefusal(blamed, management.retryTransient(`the ${template.kind} to be checked`, attempt));
        }
        await tryChanges(
          management,
          stages.flatMap(({ changes }) => changes),
        );
        const stored = upgradedAnswers((await store.record()).answers, upgrade);
        destroys = announced(await volumesToDestroy(consent), context);
        await store.update({ phase: 'upgrading', answers: stored, destroys });
      },
    },
    {
      id: 'control-plane',
      title: `Upgrade the control plane to ${version}`,
      async run() {
        await carryOut(stages[0]);
        await rollControlPlane(session.management, version);
      },
    },
    {
      id: 'machines',
      title: `Upgrade the workers to ${version}`,
      async run() {
        await volumesToDestroy(destroys);
        await carryOut(stages[1]);
        await session.management.until((view) => workersWait(view, { version }) ?? readyWait(view));
      },
    },
    session.settleStep(),
  ]);
}

/** The answers that an upgrade may change. Those that are `perVersion` and were answered must be given again. */
export async function upgradeQuestions(name: string): Promise<Question[]> {
  const store = await existing(name);
  const { answers } = await store.record();
  const questions = await questionsFor(await withCopies(store.inputs, answers));
  // Any of a template's own variables may be the one that names its image.
  return questions.filter(
    ({ perVersion, secret, section }) => perVersion || (answers.template && !secret && section !== 'account'),
  );
}

/** It may also correct the answers of an unfinished upgrade to the same version. */
export async function planUpgradeCluster(request: RequestFor<'upgrade-cluster'>, options: PlanOptions): Promise<Plan> {
  const { name, version, variables, storage } = request;
  const store = await existing(name);
  const upgrade = { variables, version: version.replace(/^(?=\d)/, 'v') };
  return planOnCluster(store, 'upgrade-cluster', options, async () => {
    const record = await managedRecord(store, 'upgrading');
    requireCapability(store, record, 'machines');
    refuseProblems(upgradeProblems(record, await upgradeQuestions(name), upgrade));
    const session = await ClusterSession.open(store, record, options);
    refuseProblems(await secretProblems(session.answers, upgrade));
    const changed = [
      'kubernetesVersion',
      ...Object.keys(upgrade.variables ?? {}).map((variable) => `variables.${variable}`),
    ];
    refuseProblems(
      (await problemsOf(upgradedAnswers(session.answers, upgrade))).filter(({ field }) => changed.includes(field)),
    );
    return upgradeWork(session, upgrade, storage);
  });
}

export const resumeUpgrade: Resume = async (store, record, options) => {
  const session = await ClusterSession.open(store, record, options);
  return upgradeWork(session, { version: record.answers.kubernetesVersion }, record.destroys);
};
