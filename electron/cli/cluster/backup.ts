import { resolve } from 'node:path';
import { InputError } from '../../../shared/common/errors.ts';
import { readUserText } from '../../../shared/node/storage/user-files.ts';
import { existing } from '../../engine/clusters/plan.ts';
import { requireCapability } from '../../engine/clusters/capabilities.ts';
import { checkBackupFile } from '../../engine/clusters/operations/backup/backup.ts';
import { readSealed } from '../../engine/clusters/operations/backup/format.ts';
import { ClusterStore } from '../../engine/clusters/store.ts';
import { summarise } from '../../engine/clusters/summary.ts';
import type { Invocation } from '../invocation.ts';
import { askHidden, canAsk } from '../terminal/ask.ts';
import { runToSuccess } from '../terminal/follow-run.ts';
import { chooseStorage, storageNamed } from './secret-storage.ts';

const MAX_PASSPHRASE_BYTES = 4096;

/** A new one is typed twice, since a slip would make the backup useless. */
async function passphraseFrom(invocation: Invocation, file: string | undefined, isNew: boolean): Promise<string> {
  if (file !== undefined) return (await readUserText(file, 'a passphrase', MAX_PASSPHRASE_BYTES)).replace(/\n.*/s, '');
  if (process.env.SLIPWAY_PASSPHRASE) return process.env.SLIPWAY_PASSPHRASE;
  if (!canAsk(invocation)) {
    throw new InputError('passphrase-needed', 'A backup needs a passphrase, and there is no terminal to ask on.', {
      remedy: 'Export SLIPWAY_PASSPHRASE, or name a file that holds it with --passphrase-file.',
    });
  }
  const typed = await askHidden(invocation, 'Passphrase: ');
  if (!isNew || typed === (await askHidden(invocation, 'The same again: '))) return typed;
  throw new InputError('passphrase-needed', 'The two passphrases differ.', {
    remedy: 'Try again. Nothing was written.',
  });
}

export async function backup(
  invocation: Invocation,
  name: string,
  flags: { output: string; passphraseFile?: string },
): Promise<void> {
  const store = await existing(name);
  const file = resolve(flags.output);
  requireCapability(store, await store.record(), 'machines');
  await checkBackupFile(file, invocation.yes);
  const passphrase = await passphraseFrom(invocation, flags.passphraseFile, true);
  const request = { operation: 'backup', name, output: file, passphrase, overwrite: invocation.yes } as const;
  const { operation, notes } = await runToSuccess(invocation, request);
  invocation.output.succeed({ name, operation, notes, file }, `"${name}" is backed up in ${file}.`);
}

export async function restore(
  invocation: Invocation,
  file: string,
  flags: { passphraseFile?: string; secrets?: string },
): Promise<void> {
  const wanted = storageNamed(flags.secrets);
  const sealed = await readSealed(file);
  const passphrase = await passphraseFrom(invocation, flags.passphraseFile, false);
  const secretStorage = await chooseStorage(invocation, wanted);
  const request = { operation: 'restore', file, passphrase, secretStorage } as const;
  const { cluster: name, operation, notes } = await runToSuccess(invocation, request, { sealed });
  const cluster = await summarise(new ClusterStore(name));
  const next = cluster.unfinished ? ` \`slipway cluster resume ${name}\` finishes what was unfinished.` : '';
  invocation.output.succeed({ name, operation, notes, cluster }, `"${name}" is restored.${next}`);
}
