import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import yauzl from 'yauzl';
import { messageOf } from '../../../../shared/common/errors.ts';
import { THIS_SYSTEM } from '../../../../shared/node/os/index.ts';
import { readStart, unusableFile } from '../../../../shared/node/storage/user-files.ts';
import { inspectComponent } from '../index.ts';
import { installComponent } from '../install/index.ts';
import type { Job } from '../install/job.ts';
import { type ComponentName, isRelease, pinOf, PRODUCT_COMPONENTS } from '../pins.ts';
import { buildOf, Contents, CONTENTS_FILE, CONTENTS_FORMAT } from './contents.ts';

const MAX_ENTRIES = 1000;
const MAX_CONTENTS_BYTES = 1024 ** 2;
const MAX_FILE_BYTES = 1024 ** 3;
const EXPORT_AGAIN =
  'Run `slipway components export` again, with the same version of Slipway as this one, and copy the whole file.';

export interface Imported {
  imported: ComponentName[];
  /** The cache already held them. */
  present: ComponentName[];
  /** Builds that this Slipway does not use. */
  skipped: string[];
}

interface Archive extends Disposable {
  read(name: string, maxBytes: number): Promise<Readable>;
}

/** Checks every hash before it installs anything. Paths come from our own pins, and never from the archive. */
export async function importComponents(path: string, job: Job): Promise<Imported> {
  await readStart(path, 1);
  const refuse = (error: unknown): never => {
    job.signal.throwIfAborted();
    throw unusableFile(path, messageOf(error), EXPORT_AGAIN);
  };
  using archive = await openArchive(path).catch(refuse);
  const { components } = await readContents(archive).catch(refuse);

  const result: Imported = { imported: [], present: [], skipped: [] };
  for (const { name: listed, build, sha256 } of components) {
    const name = [...PRODUCT_COMPONENTS, ...[listed].filter(isRelease)].find((known) => buildOf(known) === build);
    if (!name) result.skipped.push(build);
    else if ((await inspectComponent(name)).state === 'ready') result.present.push(name);
    else {
      job.report({ activity: `checking ${name}` });
      await checkHashes(archive, name, sha256, job.signal).catch(refuse);
      result.imported.push(name);
    }
  }
  if (result.skipped.length === components.length) refuse('it holds no component of this version of Slipway');

  for (const name of result.imported) {
    job.report({ activity: `unpacking ${name}` });
    await installComponent(name, job, async ({ output, signal }) => {
      for (const file of pinOf(name).files) {
        await mkdir(dirname(join(output, file)), { recursive: true });
        await pipeline(await archive.read(`${name}/${file}`, MAX_FILE_BYTES), createWriteStream(join(output, file)), {
          signal,
        });
      }
    });
  }
  return result;
}

async function openArchive(path: string): Promise<Archive> {
  const zip = await yauzl.openPromise(path, { autoClose: false }).catch(() => {
    throw new Error('it is not an export of components, or it was cut short');
  });
  const entries = new Map<string, yauzl.Entry>();
  try {
    if (zip.entryCount > MAX_ENTRIES) throw new Error(`it holds over ${MAX_ENTRIES} files, the limit`);
    for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);
  } catch (error) {
    zip.close();
    throw error;
  }
  return {
    async read(name, maxBytes): Promise<Readable> {
      const entry = entries.get(name);
      if (!entry) throw new Error(`it holds no ${name}`);
      if (entry.uncompressedSize > maxBytes)
        throw new Error(`its ${name} is over ${maxBytes / 1024 ** 2} MiB, the limit`);
      return zip.openReadStreamPromise(entry);
    },
    [Symbol.dispose]: () => zip.close(),
  };
}

async function readContents(archive: Archive): Promise<Contents> {
  const listed = (await json(await archive.read(CONTENTS_FILE, MAX_CONTENTS_BYTES))) as { format?: unknown } | null;
  if (Number(listed?.format) > CONTENTS_FORMAT) throw new Error('a newer Slipway wrote it');
  const { data } = Contents.safeParse(listed);
  if (!data) throw new Error(`its ${CONTENTS_FILE} is damaged`);
  if (data.system !== THIS_SYSTEM) throw new Error(`it is for ${data.system}, and this machine is ${THIS_SYSTEM}`);
  return data;
}

async function checkHashes(
  archive: Archive,
  name: ComponentName,
  expected: Record<string, string>,
  signal: AbortSignal,
): Promise<void> {
  for (const file of pinOf(name).files) {
    const hash = createHash('sha256');
    const source = await archive.read(`${name}/${file}`, MAX_FILE_BYTES);
    const found = await pipeline(source, hash, { signal }).then(
      () => hash.digest('hex'),
      () => 'unreadable',
    );
    if (found !== expected[file]) throw new Error(`its ${name}/${file} does not match its hash`);
  }
}
