import { existsSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Answers } from '../../../../../shared/common/answers.ts';
import { InputError } from '../../../../../shared/common/errors.ts';
import { MIN_PASSPHRASE_LENGTH, TWO_MANAGERS_WARNING } from '../../../../../shared/common/move.ts';
import type { RequestFor } from '../../../../../shared/common/requests.ts';
import { unlessMissing } from '../../../../../shared/node/storage/files.ts';
import { unusableFile } from '../../../../../shared/node/storage/user-files.ts';
import { checkWritable, linkTarget, writeUserFile } from '../../../../../shared/node/storage/user-output.ts';
import { secretsOf } from '../../../answers/secrets.ts';
import { SECRETS_FILE } from '../../../credentials/accounts.ts';
import { clustersFolder } from '../../../paths/folders.ts';
import { platformNamed } from '../../../platforms/index.ts';
import type { Plan, PlanOptions } from '../../../runs/plan.ts';
import type { Step } from '../../../runs/run.ts';
import { ENCRYPTION_FILE, encryptionFiles } from '../../../system/encryption.ts';
import { existing, planOnCluster } from '../../plan.ts';
import { INPUTS, readInputFiles } from '../../secrets/inputs.ts';
import { ClusterSession } from '../../session/session.ts';
import type { ClusterRecord, ClusterStore } from '../../store.ts';
import { sealBackup } from './format.ts';

/** The record and the secrets travel apart. The rest is history, is made anew at each start, or can be loaded again. */
const LEFT_OUT = ['cluster.json', SECRETS_FILE, 'runs', 'logs', 'system/tmp', 'images'];

export async function checkBackupFile(path: string, overwrite = false): Promise<void> {
  await checkWritable(path);
  if (existsSync(path) && !overwrite)
    throw unusableFile(path, 'it exists already', 'Name another file, or add --yes to replace it.');
  const folder = await realpath(dirname(await linkTarget(path)));
  const clusters = await unlessMissing(realpath(clustersFolder()));
  if (clusters && (folder + sep).startsWith(clusters + sep))
    throw unusableFile(path, 'it would be deleted together with the cluster', 'Name a file outside the state folder.');
}

function checkBackupRequest({ name }: ClusterStore, { phase }: ClusterRecord, passphrase: string): void {
  if (Array.from(passphrase).length < MIN_PASSPHRASE_LENGTH) {
    throw new InputError('weak-passphrase', `The passphrase has fewer than ${MIN_PASSPHRASE_LENGTH} characters.`, {
      remedy: 'Choose a longer one. It alone protects the keys and credentials in the backup.',
    });
  }
  if (phase !== 'moving') return;
  throw new InputError(
    'unfinished',
    `The move of "${name}" did not finish, so a backup could not say who manages it.`,
    {
      remedy: `Finish it with \`slipway cluster resume ${name}\`, or undo it with \`slipway cluster move ${name} --back\`.`,
    },
  );
}

async function filesOf({ folder }: ClusterStore): Promise<string[]> {
  const isWanted = (path: string): boolean =>
    !LEFT_OUT.some((left) => path === left || path.startsWith(`${left}/`)) && !/\/wal\/[^/]*\.tmp$/.test(path);
  return (await readdir(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).split(sep).join('/'))
    .filter(isWanted);
}

/** A sign-in that lives in this machine's own files is turned into one that travels, where the platform can. */
async function carried(
  record: ClusterRecord,
  answers: Answers,
): Promise<Record<'secrets' | 'variables', Record<string, string>>> {
  const changes = await (await platformNamed(answers.platform).account?.provider())?.portable?.(answers);
  const secrets = await secretsOf({ ...answers, variables: { ...answers.variables, ...changes } });
  const plain = Object.entries({ ...record.answers.variables, ...changes }).filter(
    ([variable]) => !(variable in secrets) && changes?.[variable] !== '',
  );
  return { secrets, variables: Object.fromEntries(plain) };
}

/** What is sealed on this workstation, in the clear: the backup's own passphrase protects it. */
async function openedFiles(session: ClusterSession): Promise<Record<string, Buffer>> {
  const inputs = Object.entries(await readInputFiles(session.answers));
  const files = Object.fromEntries(inputs.map(([name, bytes]) => [`${INPUTS}/${name}`, bytes]));
  const key = await (await session.etcdKey()).open();
  if (key === 'none') return files;
  if (key !== 'changed')
    return { ...files, [`system/${ENCRYPTION_FILE}`]: Buffer.from(encryptionFiles.textOf(key.encryption)) };
  const { name } = session.store;
  throw new InputError('secrets-changed', `These are not the credentials that "${name}" last ran with.`, {
    remedy: `Check them, and that the keychain is unlocked. If they have changed, run \`slipway cluster reconcile ${name}\` once, then back up.`,
  });
}

/** The lock keeps the system stopped, so etcd's files are whole. Nothing is started, and no cloud is called. */
export async function planBackup(request: RequestFor<'backup'>, options: PlanOptions): Promise<Plan> {
  const { name, output, passphrase, overwrite } = request;
  const store = await existing(name);
  const path = resolve(output);
  await checkBackupFile(path, overwrite);
  return planOnCluster(store, 'backup', options, async () => {
    const record = await store.record();
    checkBackupRequest(store, record, passphrase);
    const session = await ClusterSession.open(store, record, options, 'machines');
    const opened = await openedFiles(session);
    const write: Step = {
      id: 'backup',
      title: 'Write the encrypted backup',
      async run({ signal, note }) {
        const { secrets, variables } = await carried(record, session.answers);
        const kept = { ...record, answers: { ...record.answers, variables } };
        const sealed = await sealBackup(
          { madeAt: Date.now(), record: kept, secrets },
          store.folder,
          await filesOf(store),
          opened,
          passphrase,
        );
        signal.throwIfAborted();
        await writeUserFile(path, Buffer.from(sealed));
        if (record.answers.hosts)
          note('It holds none of your SSH keys, so the other workstation needs its own way in to the hosts.');
        else if (Object.keys(secrets).length === 0)
          note(
            'This cluster has no stored secret, so the other workstation needs the same sign-in to the cloud as this one.',
          );
        note('Back it up again after each scale, upgrade or move: an older backup does not know the newer machines.');
        note(TWO_MANAGERS_WARNING);
      },
    };
    return session.work([write]);
  });
}
