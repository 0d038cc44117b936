import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError, messageOf, SlipwayError } from '../../../../shared/common/errors.ts';
import type { ExportedBundle } from '../../../../shared/common/models/bundle.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import type { ModelRef } from '../../../../shared/common/models/views.ts';
import { listRelations } from '../../../../shared/node/juju/relations.ts';
import { sha256OfFile } from '../../components/hash.ts';
import { listApplications, openOwnModel } from '../applications/application.ts';
import type { Model } from '../open-model.ts';
import { archiveStore } from '../upload-charm.ts';
import { writeBundle, type Writing } from './write-bundle.ts';

export interface ExportRequest extends Pick<Writing, 'directory' | 'withSecrets'> {
  /** Copies the charms and files that are not Charmhub's into `charms/` of the directory, and names the copies. */
  withCharms?: boolean;
}

function missingPaths({ name, origin, files }: ApplicationRecord): string[] {
  const stored = (origin && 'charmhub' in origin && origin.resources) || {};
  const own = Object.entries(files).filter(([resource]) => !Object.hasOwn(stored, resource));
  return [origin && 'path' in origin ? origin.path : undefined, ...own.map(([, { path }]) => path)]
    .filter((path) => path !== undefined && !existsSync(path))
    .map((path) => `${name} needs ${path}, which is not on this machine. An export with the charms has a copy.`);
}

export async function exportBundle(
  ref: ModelRef,
  request: ExportRequest,
  signal: AbortSignal,
): Promise<ExportedBundle> {
  const model = await openOwnModel(ref, signal);
  const { kube, name: namespace } = model;
  const [all, { relations }] = await Promise.all([
    listApplications(model, signal),
    listRelations({ kube, namespace }, signal),
  ]);
  const alive = all.filter(({ life }) => life === 'alive').sort((a, b) => a.name.localeCompare(b.name));
  if (alive.length === 0) {
    throw new InputError('empty-model', `The model "${namespace}" has no applications to export.`, {
      remedy: '`slipway app deploy` adds one.',
    });
  }
  const folder = resolve(request.directory ?? '.', 'charms');
  const records: ApplicationRecord[] = [];
  for (const record of alive)
    records.push(request.withCharms ? await saveCharm(model, record, folder, signal) : record);
  const { yaml, notes } = writeBundle(records, relations, { ...request, repository: model.images.repository });
  return { yaml, notes: [...notes, ...records.flatMap(missingPaths)] };
}

/** Copies an archive out of the model, so that the bundle needs nothing else of this machine. */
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
async function saveCharm(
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
