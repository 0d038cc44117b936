// What a charm may hold, whether it comes as an archive or as a folder.
import { InputError } from '../../common/errors.ts';

export const CHARM_LIMITS = {
  archiveBytes: 512 * 1024 ** 2,
  unpackedBytes: 1024 ** 3,
  entries: 50_000,
  pathBytes: 1024,
  nameBytes: 255,
} as const;

/** For a file resource, and all that the model operator takes at once. */
export const MAX_FILE_BYTES = 1024 ** 3;

/** These files must run even from an archive made on Windows, which has no modes. */
export const ENTRY_POINT = /^(dispatch|src\/charm\.py|(hooks|actions)\/[^/]+)$/;

export interface CharmEntry {
  /** Relative, with forward slashes and none at the end. */
  path: string;
  type: 'file' | 'folder' | 'link';
  mode: number;
  size: number;
  /** Where a link points. */
  target?: string;
}

export function invalidCharm(why: string, remedy = 'Correct the charm or get a new copy, then try again.'): InputError {
  return new InputError('invalid-charm', why, { remedy });
}

export function mebibytes(bytes: number): string {
  return `${Math.ceil(bytes / 1024 ** 2)} MiB`;
}

const byteLength = (text: string): number => encodeURIComponent(text.toWellFormed()).replaceAll(/%../g, '%').length;

/** With `..` only at the start, a link stays inside whichever other links it passes through. */
function linkStaysInside(path: string, target: string): boolean {
  const parts = target.split('/').filter((part) => part !== '' && part !== '.');
  const climbs = parts.lastIndexOf('..') + 1;
  const climbsFirst = parts.slice(0, climbs).every((part) => part === '..');
  return /^[^/\0][^\0]*$/.test(target) && climbsFirst && climbs < path.split('/').length;
}

/** Returns a function to call with each entry of one charm. It throws at the first that is unsafe or one too many. */
export function entryChecker(): (entry: CharmEntry) => void {
  const types = new Map<string, CharmEntry['type']>();
  let count = 0;
  let bytes = 0;

  function claim(path: string, type: CharmEntry['type']): void {
    const earlier = types.get(path);
    if (earlier && (earlier !== 'folder' || type !== 'folder')) {
      const how = earlier === type ? 'twice' : `both as a ${earlier} and as a ${type}`;
      throw invalidCharm(`The charm holds ${JSON.stringify(path)} ${how}.`);
    }
    types.set(path, type);
  }

  return ({ path, type, size, target = '' }) => {
    const parts = path.split('/');
    const shown = JSON.stringify(path.slice(0, 200));
    if (parts.some((part) => ['', '.', '..'].includes(part)) || /^[a-z]:|\0/i.test(path))
      throw invalidCharm(`The entry ${shown} leaves the charm's folder.`);
    if (byteLength(path) > CHARM_LIMITS.pathBytes || parts.some((part) => byteLength(part) > CHARM_LIMITS.nameBytes))
      throw invalidCharm(
        `The path ${shown} is too long: the limits are ${CHARM_LIMITS.pathBytes} bytes, and ${CHARM_LIMITS.nameBytes} for a name.`,
      );
    if (type === 'link' && !linkStaysInside(path, target))
      throw invalidCharm(`The link ${shown} points to ${JSON.stringify(target)}, which leaves the charm's folder.`);
    for (let depth = 1; depth < parts.length; depth++) claim(parts.slice(0, depth).join('/'), 'folder');
    claim(path, type);
    count += 1;
    bytes += size;
    if (Math.max(count, types.size) > CHARM_LIMITS.entries)
      throw invalidCharm(`The charm holds more than ${CHARM_LIMITS.entries} files and folders, which is the limit.`);
    if (bytes > CHARM_LIMITS.unpackedBytes)
      throw invalidCharm(
        `The charm unpacks to more than ${mebibytes(CHARM_LIMITS.unpackedBytes)}, which is the limit.`,
      );
  };
}
