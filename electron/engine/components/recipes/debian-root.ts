// Takes programs out of unpacked Debian packages, with just the libraries that they load.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { CPU } from '../../../../shared/node/os/index.ts';
import { librariesOf } from './elf.ts';

/** Where Debian's loader looks for libraries. */
export const LIBRARY_FOLDER = `usr/lib/${CPU.gnu}-linux-gnu`;

const FOLDERS = ['usr/sbin', 'sbin', 'usr/bin', LIBRARY_FOLDER, LIBRARY_FOLDER.slice('usr/'.length)];

/** A program or a library, by its name. */
export function readFrom(root: string, name: string): Promise<Buffer> {
  const path = FOLDERS.map((folder) => join(root, folder, name)).find((one) => existsSync(one));
  if (path) return readFile(path);
  throw new SlipwayError('library-missing', `None of Debian's packages holds ${name}.`, {
    remedy: 'Add its package to scripts/tasks/pin-debian.ts, and run `npm run pin-debian`.',
  });
}

/** By name: the libraries in `names`, those that `programs` need, and all that these need in turn. */
export async function librariesFor(
  root: string,
  programs: Iterable<Buffer>,
  names: readonly string[] = [],
): Promise<Map<string, Buffer>> {
  const wanted = new Set([...names, ...[...programs].flatMap(librariesOf)]);
  const found = new Map<string, Buffer>();
  for (const name of wanted) {
    const library = await readFrom(root, basename(name));
    found.set(name, library);
    for (const next of librariesOf(library)) wanted.add(next);
  }
  return found;
}
