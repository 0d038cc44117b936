// A model's applications and relations as the text of a bundle.
import { isAbsolute, relative, sep } from 'node:path';
import type { ExportedBundle } from '../../../../shared/common/models/bundle.ts';
import { mapValues } from '../../../../shared/common/maps.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import { endText, isPeer, type RelationRecord } from '../../../../shared/common/models/relations.ts';
import { formatStorage } from '../../../../shared/common/models/storage-choices.ts';
import { toKubeYaml } from '../../../../shared/node/yaml/write.ts';
import { formatDuration } from '../../../../shared/common/duration.ts';
import { UPDATE_STATUS_INTERVAL_MS } from '../applications/deploy.ts';
import { defaultImage } from '../applications/resources.ts';
import { isSensitive } from '../relations/sensitive.ts';
import { INCLUDE } from './includes.ts';

export interface Writing {
  /** Where the bundle will be. Absent: its paths are absolute. */
  directory?: string;
  /** Also writes the options that look like passwords. */
  withSecrets?: boolean;
  /** Where the model keeps Slipway's images. */
  repository: string;
}

const unlessEmpty = <Map extends object>(map: Map): Map | undefined => (Object.keys(map).length > 0 ? map : undefined);

/** The path starts with a dot or a root, so that it is never taken for a name on Charmhub. */
function pathFrom(directory: string | undefined, path: string): string {
  const way = directory === undefined ? path : relative(directory, path);
  if (isAbsolute(way)) return way;
  const slashed = way.replaceAll(sep, '/');
  return slashed.startsWith('../') ? slashed : `./${slashed}`;
}

function optionsOf({ name, config, charm }: ApplicationRecord, { withSecrets }: Writing, notes: string[]): object {
  const kept = Object.entries(config).filter(([option, value]) => {
    if (typeof value !== 'string') return true;
    const isSecret = !withSecrets && isSensitive(option, value) && charm.info.options[option]?.type !== 'secret';
    const why = isSecret ? 'looks like a password' : INCLUDE.test(value) && 'would be read as the name of a file';
    if (why) notes.push(`The option "${option}" of ${name} ${why}, and is left out.`);
    return !why;
  });
  return Object.fromEntries(kept);
}

function resourcesOf(record: ApplicationRecord, { directory, repository }: Writing, notes: string[]): object {
  const { name, charm, origin } = record;
  const isStored = origin !== undefined && 'charmhub' in origin;
  const revisions = (isStored && origin.resources) || {};
  const written = new Map<string, string | number>(Object.entries(revisions));
  for (const [resource, { registrypath, username }] of Object.entries(record.resources)) {
    if (written.has(resource)) continue;
    // For a charm from the store, a resource that is left out would get the store's image.
    if (isStored || registrypath !== defaultImage(charm.info, resource, repository))
      written.set(resource, registrypath);
    if (username)
      notes.push(`The login for the image "${resource}" of ${name} is left out. Name a file that holds it.`);
  }
  for (const [resource, { path }] of Object.entries(record.files)) {
    if (written.has(resource)) continue;
    if (path) written.set(resource, pathFrom(directory, path));
    else notes.push(`The file resource "${resource}" of ${name} is left out, since its path is not known.`);
  }
  return Object.fromEntries(written);
}

function sourceOf({ name, origin, charm }: ApplicationRecord, { directory }: Writing, notes: string[]): object {
  if (origin && 'charmhub' in origin)
    return { charm: origin.charmhub, channel: origin.channel, revision: origin.revision };
  if (origin) return { charm: pathFrom(directory, origin.path) };
  const guess = `./${charm.info.name}.charm`;
  notes.push(`Where the charm of ${name} came from is not known. Put it at ${guess}, or export with the charms.`);
  return { charm: guess };
}

function entryOf(record: ApplicationRecord, writing: Writing, notes: string[]): object {
  const { scale, trust, baseImage, updateStatusIntervalMs: interval, retryHooks } = record;
  return {
    ...sourceOf(record, writing, notes),
    scale,
    options: unlessEmpty(optionsOf(record, writing, notes)),
    resources: unlessEmpty(resourcesOf(record, writing, notes)),
    storage: unlessEmpty(mapValues(record.storage, formatStorage)),
    trust: trust || undefined,
    'base-image': baseImage,
    'update-status-interval': interval === UPDATE_STATUS_INTERVAL_MS ? undefined : formatDuration(interval),
    'retry-hooks': retryHooks ? undefined : false,
  };
}

/** Peer relations are not written, since they come with their application. */
export function writeBundle(
  records: readonly ApplicationRecord[],
  relations: readonly RelationRecord[],
  writing: Writing,
): ExportedBundle {
  const notes: string[] = [];
  const names = records.map(({ name }) => name);
  const pairs = relations
    .filter((relation) => relation.life === 'alive' && !isPeer(relation))
    .filter(({ ends }) => ends.every(({ application }) => names.includes(application)))
    .map(({ ends }) => ends.map(endText))
    .sort((a, b) => a.join(' ').localeCompare(b.join(' ')));
  const applications = Object.fromEntries(records.map((record) => [record.name, entryOf(record, writing, notes)]));
  return { yaml: toKubeYaml({ bundle: 'kubernetes', applications, relations: unlessEmpty(pairs) }), notes };
}
