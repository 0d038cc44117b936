import * as engine from '../../engine/clusters/engine.ts';
import type { ClusterRequest } from '../../../shared/common/ipc/clouds.ts';
import type { CallInput } from '../../../shared/common/ipc/contract.ts';
import type { MoveDestination } from '../../../shared/common/move.ts';
import type { Question } from '../../../shared/common/platforms.ts';
import { listChoices } from '../../engine/answers/account.ts';
import { existing } from '../../engine/clusters/begin.ts';
import { ClusterSession } from '../../engine/clusters/session/session.ts';
import { UNCANCELLED } from './limits.ts';
import type { CallHandlers } from '../dispatch.ts';
import type { FileDialogs } from '../file-dialogs.ts';
import type { OwnRuns } from '../own-runs.ts';
import type { PageAnswers } from './page-answers.ts';
import type { PickedFiles } from '../picked-files.ts';

type Names = 'backup.restore' | `cluster.${'questions' | 'choices' | 'credentials' | 'contents' | 'run'}`;
type Destination = Extract<ClusterRequest, { operation: 'move' }>['destination'];

export function cloudCallHandlers(
  runs: OwnRuns,
  dialogs: FileDialogs,
  picked: PickedFiles,
  page: PageAnswers,
): Pick<CallHandlers, Names> {
  async function destinationOf(given: Destination): Promise<MoveDestination> {
    if (given.to === 'directory') picked.checkPath(given.directory);
    if (given.to !== 'target') return given;
    const { target } = given;
    picked.checkTarget(target);
    if ('cluster' in target) return { to: 'kubeconfig', kubeconfig: (await existing(target.cluster)).kubeconfig };
    return { to: 'kubeconfig', ...target };
  }

  /** Gives what begins the run, or nothing if the user dismisses a dialog. */
  async function prepare({
    name,
    request,
    secrets,
  }: CallInput<'cluster.run'>): Promise<(() => Promise<engine.Run>) | undefined> {
    const options = { secrets: secrets && page.acceptVariables(secrets, await engine.credentialQuestions(name)) };
    switch (request.operation) {
      case 'resume':
        return () => engine.resumeCluster(name, options);
      case 'reconcile':
        return () => engine.reconcileCluster(name, options);
      case 'delete': {
        const { operation: _operation, ...choices } = request;
        return () => engine.deleteCluster(name, { ...options, ...choices });
      }
      case 'scale-cluster': {
        const { operation: _operation, ...scale } = request;
        return () => engine.scaleCluster(name, scale, options);
      }
      case 'upgrade-cluster': {
        const variables = page.acceptVariables(request.variables, await engine.upgradeQuestions(name));
        return () => engine.upgradeCluster(name, { version: request.version, variables }, options);
      }
      case 'move': {
        const destination = await destinationOf(request.destination);
        return async () =>
          (await import('../../engine/clusters/operations/move/index.ts')).moveCluster(name, destination, options);
      }
      case 'backup': {
        // Missing secrets are asked for first, so that the place is chosen only once.
        await openSession(name, options);
        const file = await dialogs.chooseSavePath(`Back up ${name}`, `${name}.slipway-backup`);
        if (file === undefined) return undefined;
        const backup = { file, passphrase: request.passphrase, overwrite: true };
        return async () =>
          (await import('../../engine/clusters/operations/backup/backup.ts')).backupCluster(name, backup, options);
      }
    }
  }

  return {
    'cluster.questions': ({ name, about }): Promise<Question[]> =>
      about === 'upgrade' ? engine.upgradeQuestions(name) : engine.credentialQuestions(name),
    'cluster.choices': async ({ name, variable, version }) => {
      const { answers } = await openSession(name);
      const kubernetesVersion = version.trim().replace(/^(?=\d)/, 'v') || answers.kubernetesVersion;
      return listChoices(variable, { ...answers, kubernetesVersion }, UNCANCELLED);
    },
    'cluster.credentials': async ({ name, variables, storage }) =>
      engine.replaceCredentials(name, page.acceptVariables(variables, await engine.credentialQuestions(name)), {
        storage,
      }),
    'cluster.contents': ({ name }) => engine.previewDelete(name, UNCANCELLED),
    'cluster.run': async (input) => {
      const begin = await prepare(input);
      return begin && runs.start(begin);
    },
    'backup.restore': ({ file, passphrase, storage }) => {
      picked.checkPath(file);
      return runs.start(async () =>
        (await import('../../engine/clusters/operations/backup/restore.ts')).restoreCluster(
          { file, passphrase, secrets: storage },
          {},
        ),
      );
    },
  };
}

/** It starts nothing. */
async function openSession(name: string, options: engine.RunOptions = {}): Promise<ClusterSession> {
  const store = await existing(name);
  return ClusterSession.open(store, await store.record(), options, 'machines');
}
