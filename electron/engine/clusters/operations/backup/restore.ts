import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { SecretStorage } from '../../../../../shared/common/answers.ts';
import { InputError } from '../../../../../shared/common/errors.ts';
import { TWO_MANAGERS_WARNING } from '../../../../../shared/common/move.ts';
import type { RequestFor } from '../../../../../shared/common/requests.ts';
import { forgetSecrets } from '../../../credentials/index.ts';
import { secretStorageStatus } from '../../../credentials/keychain.ts';
import { findPlatform } from '../../../platforms/index.ts';
import type { Plan, PlanOptions } from '../../../runs/plan.ts';
import type { Step } from '../../../runs/run.ts';
import { planOnCluster } from '../../plan.ts';
import { EtcdKey, keepCredentials } from '../../secrets/etcd-key.ts';
import { withCopies } from '../../secrets/inputs.ts';
import { ClusterStore } from '../../store.ts';
import { type Backup, openBackup, readSealed } from './format.ts';

export interface RestoreOptions extends PlanOptions {
  /** The backup's bytes, if they have been read: a pipe gives them only once. */
  sealed?: Buffer;
}

async function checkRestorable(store: ClusterStore, { record }: Backup): Promise<void> {
  const { platform } = record.answers;
  if (await store.exists()) {
    throw new InputError('name-taken', `There is already a cluster "${store.name}".`, {
      remedy: 'A cluster keeps its name, so restore it under another SLIPWAY_HOME. Nothing was changed.',
    });
  }
  if (findPlatform(platform)?.machines) return;
  throw new InputError(
    'unknown-platform',
    `"${store.name}" is on the platform "${platform}", which this Slipway lacks.`,
    {
      remedy: 'Add that provider with `slipway components add`, then restore again. Nothing was changed.',
    },
  );
}

async function unpack(
  store: ClusterStore,
  { record, secrets, unpackInto }: Backup,
  storage: SecretStorage,
): Promise<void> {
  await store.create({ ...record, secrets: storage }, async (folder) => {
    try {
      await unpackInto(folder);
      // The template, which says what is secret, is here only as its copy.
      const answers = await withCopies(join(folder, basename(store.inputs)), {
        ...record.answers,
        variables: { ...record.answers.variables, ...secrets },
      });
      const key = await EtcdKey.of(join(folder, basename(store.system)), 'file', answers);
      await keepCredentials({ name: store.name, folder }, answers, storage, { key });
    } catch (error) {
      await forgetSecrets({ name: store.name, folder }).catch(() => undefined);
      await rm(folder, { recursive: true, force: true });
      throw error;
    }
  });
}

/** It starts nothing, so restoring alone never makes a second manager. */
export async function planRestore(request: RequestFor<'restore'>, options: RestoreOptions): Promise<Plan> {
  const { file, passphrase, secretStorage: secrets } = request;
  const backup = await openBackup(file, options.sealed ?? (await readSealed(file)), passphrase);
  const store = new ClusterStore(backup.record.answers.name);
  await checkRestorable(store, backup);
  const storage = secrets ?? ((await secretStorageStatus()).keychain ? 'keychain' : 'file');
  return planOnCluster(store, 'restore', options, async () => {
    await checkRestorable(store, backup);
    const report: Step = {
      id: 'restore',
      title: 'Restore the cluster’s state',
      run({ note }) {
        note(`It is as it was at ${new Date(backup.madeAt).toISOString()}, and knows no machine made since.`);
        if (!secrets && storage === 'file' && !backup.record.answers.hosts)
          note('There is no keychain, so its credentials are in an owner-only file.');
        note(TWO_MANAGERS_WARNING);
        return Promise.resolve();
      },
    };
    // Unpacked before the run, which keeps its record in that folder.
    return { steps: [report], prepare: () => unpack(store, backup, storage) };
  });
}
