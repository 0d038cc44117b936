import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../../../shared/common/errors.ts';
import type { ExportedBundle } from '../../../../shared/common/models/bundle.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import type { ModelRef } from '../../../../shared/common/models/views.ts';
import { listRelations } from '../../../../shared/node/juju/relations.ts';
import { listApplications, openOwnModel } from '../applications/application.ts';
import { saveCharm } from './save-charms.ts';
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
