// Copies an application's charm and files out of its model, so that a bundle needs nothing else of this machine.
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf, SlipwayError } from '../../../../shared/common/errors.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import { sha256OfFile } from '../../components/hash.ts';
import type { Model } from '../open-model.ts';
import { archiveStore } from '../upload-charm.ts';

async function saveArchive(model: Model, sha256: string, path: string, signal: AbortSignal): Promise<string> {
  const { base, headers } = await archiveStore(model, signal);
  const partial = `${path}.partial`;
  await mkdir(dirname(path), { recursive: true });
  try {
    const response = await model.kube.open(`${base}/${sha256}`, { headers, accept: '*/*', signal });
    await pipeline(response, createWriteStream(partial));
    if ((await sha256OfFile(partial, signal)) !== sha256) throw new Error('it arrived damaged');
    await rename(partial, path);
    return path;
  } catch (error) {
    signal.throwIfAborted();
    throw new SlipwayError('export-failed', `Cannot copy ${path} from the model: ${messageOf(error)}`, {
      remedy: `Check the disk, and with \`slipway model status ${model.name}\` that the model operator runs.`,
    });
  } finally {
    await rm(partial, { force: true });
  }
}

/** The record as if it had been deployed from the copies. Each name has a hash, so no other file is overwritten. */
export async function saveCharm(
  model: Model,
  record: ApplicationRecord,
  folder: string,
  signal: AbortSignal,
): Promise<ApplicationRecord> {
  const save = (sha256: string, name: string, ending: string): Promise<string> =>
    saveArchive(
      model,
      sha256,
      join(folder, `${name.replaceAll(/[^\w-]/g, '_')}-${sha256.slice(0, 12)}${ending}`),
      signal,
    );
  const { charm, origin } = record;
  const stored = origin && 'charmhub' in origin ? origin : undefined;
  const files = { ...record.files };
  for (const [name, file] of Object.entries(files))
    if (!Object.hasOwn(stored?.resources ?? {}, name))
      files[name] = { ...file, path: await save(file.sha256, name, '') };
  return { ...record, files, origin: stored ?? { path: await save(charm.sha256, charm.info.name, '.charm') } };
}
