// The things that can be done only to a cluster in a cloud.
import type { VolumeFate } from '../../../../shared/common/cluster-contents.ts';
import { InputError, refuseProblems } from '../../../../shared/common/errors.ts';
import type { Question } from '../../../../shared/common/platforms.ts';
import { problemsOf } from '../../answers/problems.ts';
import { questionsFor } from '../../answers/questions.ts';
import { unlessAborted } from '../../../../shared/node/async/wait.ts';
import { Cancelled } from '../../runs/endings.ts';
import type { Run, Step } from '../../runs/run.ts';
import { begin, changedMeanwhile, existing, managedRecord, type RunOptions } from '../begin.ts';
import type { ClusterRecord, ClusterStore } from '../store.ts';
import { unfinishedOf } from '../summary.ts';
import { createPlan } from './create.ts';
import { withCopies } from '../secrets/inputs.ts';
import { refuseBadScale, type Scale, scalePlan } from './scale.ts';
import { CloudSession, refuseLocal } from '../session/session.ts';
import { secretProblems, type Upgrade, upgradedAnswers, upgradeProblems } from './upgrade/rules.ts';
import { upgradePlan } from './upgrade/index.ts';

export interface ChangeOptions extends RunOptions {
  /** For volumes on the own disks of machines that go. */
  storage?: VolumeFate;
}

/** It may also take the place of an unfinished scale, such as one that ran into a quota. */
export async function scaleCluster(name: string, scale: Scale, options: ChangeOptions = {}): Promise<Run> {
  const store = await existing(name);
  refuseBadScale(scale);
  return begin(store, 'scale-cluster', options, async () =>
    scalePlan(await CloudSession.open(store, await managedRecord(store, 'scaling'), options), scale, options.storage),
  );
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
export async function upgradeCluster(name: string, given: Upgrade, options: ChangeOptions = {}): Promise<Run> {
  const store = await existing(name);
  const upgrade = { ...given, version: given.version.replace(/^(?=\d)/, 'v') };
  return begin(store, 'upgrade-cluster', options, async () => {
    const record = await managedRecord(store, 'upgrading');
    refuseLocal(store, record);
    refuseProblems(upgradeProblems(record, await upgradeQuestions(name), upgrade));
    const session = await CloudSession.open(store, record, options);
    refuseProblems(await secretProblems(session.answers, upgrade));
    const changed = [
      'kubernetesVersion',
      ...Object.keys(upgrade.variables ?? {}).map((variable) => `variables.${variable}`),
    ];
    refuseProblems(
      (await problemsOf(upgradedAnswers(session.answers, upgrade))).filter(({ field }) => changed.includes(field)),
    );
    return upgradePlan(session, upgrade, options.storage);
  });
}

/** Keeps the system up until the run is cancelled, which is then its success. */
export async function reconcileCluster(name: string, options: RunOptions = {}): Promise<Run> {
  const store = await existing(name);
  return begin(store, 'reconcile', options, async () => {
    const session = await CloudSession.open(store, await managedRecord(store, 'scaling', 'upgrading'), options);
    const keepUp: Step = {
      id: 'reconcile',
      title: 'Keep the cluster as it is described',
      untimed: true,
      async run({ signal, note, waitingFor }) {
        await session.management.saveKubeconfig();
        note(`Its Cluster API objects can be reached with the kubeconfig ${session.management.kubeconfigFile}`);
        waitingFor('you to stop it');
        await unlessAborted(new Promise(() => undefined), signal).catch((error: unknown) => {
          if (!(error instanceof Cancelled)) throw error;
        });
      },
    };
    return session.plan([...session.startSteps('build'), keepUp]);
  });
}

export async function resumeInCloud(store: ClusterStore, found: ClusterRecord, options: RunOptions): Promise<Run> {
  const { name } = store;
  const operation = unfinishedOf(found);
  if (operation === 'move') return (await import('./move/index.ts')).resumeMove(name, options);
  if (!operation) {
    await managedRecord(store);
    throw new InputError('nothing-to-resume', `Nothing is left unfinished on "${name}".`, {
      remedy: `\`slipway cluster reconcile ${name}\` runs its controllers.`,
    });
  }
  return begin(store, operation, options, async () => {
    const record = await store.record();
    if (record.phase !== found.phase) throw changedMeanwhile(name);
    const session = await CloudSession.open(store, record, options);
    if (record.phase === 'scaling') return scalePlan(session, record.scale ?? {}, record.destroys);
    if (record.phase === 'upgrading')
      return upgradePlan(session, { version: record.answers.kubernetesVersion }, record.destroys);
    return createPlan(session, record);
  });
}
