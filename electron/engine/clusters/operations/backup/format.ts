// A backup is a zip file, encrypted to a passphrase in the age format. `age --decrypt` and `unzip` open it too.
import { createWriteStream } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer, json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { Decrypter, Encrypter } from 'age-encryption';
import yauzl from 'yauzl';
import yazl from 'yazl';
import * as z from 'zod/mini';
import { InputError, messageOf } from '../../../../../shared/common/errors.ts';
import { makePrivateFolder } from '../../../../../shared/node/storage/files.ts';
import { readStart, unusableFile } from '../../../../../shared/node/storage/user-files.ts';
import { ClusterRecord } from '../../store.ts';

const FORMAT = 1;
const CONTENTS = 'slipway-backup.json';
const STATE = 'state/';
const AGE_HEADER = 'age-encryption.org/v1\n-> scrypt ';
const MIB = 1024 ** 2;
const MAX_FILE_BYTES = 256 * MIB;
const MAX_STATE_BYTES = 4096 * MIB;
const MAX_CONTENTS_BYTES = 4 * MIB;
const MAX_ENTRIES = 10_000;

const Contents = z.object({
  madeAt: z.number(),
  record: ClusterRecord,
  secrets: z.record(z.string(), z.string()),
});
export type Contents = z.infer<typeof Contents>;

export interface Backup extends Contents {
  unpackInto: (folder: string) => Promise<void>;
}

/** `files` are paths inside `folder`, with forward slashes, and `opened` take the place of sealed ones. Nothing touches the disk in clear. */
export async function sealBackup(
  contents: Contents,
  folder: string,
  files: readonly string[],
  opened: Record<string, Buffer>,
  passphrase: string,
): Promise<Uint8Array> {
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  zip.on('error', (error: Error) => output.destroy(error));
  zip.addBuffer(Buffer.from(JSON.stringify({ format: FORMAT, ...contents })), CONTENTS, { mode: 0o100600 });
  for (const file of files) if (!(file in opened)) zip.addFile(join(folder, file), STATE + file);
  for (const [file, bytes] of Object.entries(opened)) zip.addBuffer(bytes, STATE + file, { mode: 0o100600 });
  zip.end();
  const encrypter = new Encrypter();
  encrypter.setPassphrase(passphrase);
  const sealed = await encrypter.encrypt(await buffer(output));
  if (sealed.length <= MAX_FILE_BYTES) return sealed;
  throw unusableFile(
    folder,
    `it comes to over ${MAX_FILE_BYTES / MIB} MiB, the limit for a backup`,
    'Copy the folder itself instead.',
  );
}

function damaged(path: string, why: string): InputError {
  return new InputError('backup-damaged', `${path} is damaged or cut short: ${why}.`, {
    remedy: 'Copy the whole file again, or make a new backup. Nothing was changed.',
  });
}

/** Fails early, so that nobody types a passphrase for the wrong file. */
export async function readSealed(path: string): Promise<Buffer> {
  const sealed = await readStart(path, MAX_FILE_BYTES + 1);
  if (sealed.toString('latin1', 0, AGE_HEADER.length) !== AGE_HEADER)
    throw unusableFile(path, 'it is not a Slipway backup', 'Name a file that `slipway cluster backup` wrote.');
  if (sealed.length > MAX_FILE_BYTES)
    throw unusableFile(path, `it is over ${MAX_FILE_BYTES / MIB} MiB, the limit for a backup`);
  return sealed;
}

async function decrypt(path: string, sealed: Buffer, passphrase: string): Promise<Buffer> {
  const decrypter = new Decrypter();
  decrypter.addPassphrase(passphrase);
  try {
    return Buffer.from(await decrypter.decrypt(sealed));
  } catch (error) {
    if (!messageOf(error).includes('no identity matched')) throw damaged(path, messageOf(error));
    throw new InputError('wrong-passphrase', `That is not the passphrase of ${path}.`, {
      remedy: 'Try again. Nothing was changed.',
    });
  }
}

/** The whole file is authenticated before anything of it is used. */
export async function openBackup(path: string, sealed: Buffer, passphrase: string): Promise<Backup> {
  const plain = await decrypt(path, sealed, passphrase);
  const fail = (error: unknown): never => {
    throw damaged(path, messageOf(error));
  };
  const { zip, entries, data } = await readZip(plain).catch(fail);
  const format = z.object({ format: z.number() }).safeParse(data).data?.format;
  if (format !== undefined && format > FORMAT) {
    throw new InputError('backup-too-new', `${path} was written by a newer Slipway (format ${format}).`, {
      remedy: 'Use that newer Slipway. Nothing was changed.',
    });
  }
  const contents = Contents.safeParse(data).data;
  if (!contents || format === undefined) throw damaged(path, `its ${CONTENTS} is incomplete`);
  async function unpackInto(folder: string): Promise<void> {
    for (const entry of entries.filter(({ fileName }) => fileName.startsWith(STATE) && !fileName.endsWith('/'))) {
      const file = join(folder, entry.fileName.slice(STATE.length));
      await makePrivateFolder(dirname(file));
      await pipeline(
        await zip.openReadStreamPromise(entry),
        createWriteStream(file, { mode: 0o600, flags: 'wx', flush: true }),
      );
    }
  }
  return { ...contents, unpackInto };
}

/** yauzl refuses a name that leaves the folder, and an entry that is not the size that it claims. */
async function readZip(plain: Buffer): Promise<{ zip: yauzl.ZipFile; entries: yauzl.Entry[]; data: unknown }> {
  const zip = await yauzl.fromBufferPromise(plain);
  if (zip.entryCount > MAX_ENTRIES) throw new Error(`it holds over ${MAX_ENTRIES} files, which is the limit`);
  const entries = await Array.fromAsync(zip.eachEntry());
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > MAX_STATE_BYTES)
    throw new Error(`it unpacks to over ${MAX_STATE_BYTES / MIB} MiB, which is the limit`);
  const contents = entries.find(({ fileName }) => fileName === CONTENTS);
  if (!contents || contents.uncompressedSize > MAX_CONTENTS_BYTES) throw new Error(`it has no usable ${CONTENTS}`);
  // A parser's own message would quote the text, which holds secrets.
  const data = await json(await zip.openReadStreamPromise(contents)).catch(() => undefined);
  return { zip, entries, data };
}
