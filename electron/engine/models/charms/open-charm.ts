// Opens what the user names as a charm: an archive, an unpacked one, or a source tree.
import { stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type ArchiveEntry, openCharmArchive } from '../../../../shared/node/juju/charm-archive.ts';
import type { InputError } from '../../../../shared/common/errors.ts';
import { invalidCharm } from '../../../../shared/node/juju/charm-entries.ts';
import { namesIn } from '../../../../shared/node/storage/files.ts';
import { decodeUserText, readStart, unusableFile } from '../../../../shared/node/storage/user-files.ts';
import { folderEntries } from './folder-entries.ts';

const MAX_LINK_HOPS = 8;

export class CharmFiles implements Disposable {
  readonly entries: Map<string, ArchiveEntry>;
  /** The archive that holds exactly these entries, if there is one. */
  readonly archive: string | undefined;
  readonly #close: () => void;

  constructor(entries: readonly ArchiveEntry[], archive?: string, close = (): void => undefined) {
    this.entries = new Map(entries.map((entry) => [entry.path, entry]));
    this.archive = archive;
    this.#close = close;
  }

  [Symbol.dispose](): void {
    this.#close();
  }

  hasFolder(path: string): boolean {
    return this.entries.keys().some((one) => one.startsWith(`${path}/`));
  }

  /** Follows links. */
  file(path: string, hops = MAX_LINK_HOPS): ArchiveEntry | undefined {
    const entry = this.entries.get(path);
    if (entry?.target && hops > 0) return this.file(posix.join(posix.dirname(path), entry.target), hops - 1);
    return entry?.type === 'file' ? entry : undefined;
  }

  async text(path: string, maxBytes: number): Promise<string | undefined> {
    const entry = this.file(path);
    if (entry && entry.size > maxBytes)
      throw invalidCharm(`${path} is over ${maxBytes / 1024} KiB, which is the limit.`);
    return entry && decodeUserText(await buffer(entry.content()), path);
  }
}

const DESCRIPTIONS = ['metadata.yaml', 'charmcraft.yaml'];
const LIBRARY_LISTS = ['requirements.txt', 'pyproject.toml'];

function notACharm(path: string): InputError {
  return unusableFile(path, `it has no ${DESCRIPTIONS.join(' or ')}`, "Name a .charm file or a charm's own folder.");
}

async function openFolder(path: string): Promise<CharmFiles> {
  const names = await namesIn(path);
  if (!DESCRIPTIONS.some((name) => names.includes(name))) throw notACharm(path);
  // In a source tree, venv/ and build/ were made for the developer's machine, so they are left out.
  const isSource = !names.includes('dispatch') && LIBRARY_LISTS.some((name) => names.includes(name));
  return new CharmFiles(await folderEntries(path, isSource ? ['venv', 'build'] : []));
}

async function openArchive(path: string): Promise<CharmFiles> {
  const { entries, [Symbol.dispose]: close } = await openCharmArchive(path);
  if (entries.some((entry) => DESCRIPTIONS.includes(entry.path))) return new CharmFiles(entries, path, close);
  // A file manager's "Compress" puts the folder itself in the archive.
  const inner = entries.find((entry) => DESCRIPTIONS.includes(entry.path.replace(/^[^/]+\//, '')));
  if (!inner) {
    close();
    throw notACharm(path);
  }
  const prefix = `${posix.dirname(inner.path)}/`;
  const inside = entries.filter((entry) => entry.path.startsWith(prefix));
  const moved = inside.map((entry) => ({ ...entry, path: entry.path.slice(prefix.length) }));
  return new CharmFiles(moved, undefined, close);
}

export async function openCharm(path: string): Promise<CharmFiles> {
  const stats = await stat(path).catch(() => undefined);
  if (stats?.isDirectory()) return openFolder(path);
  if (stats && !stats.isFile()) throw unusableFile(path, 'it is neither a file nor a folder');
  await readStart(path, 1);
  return openArchive(path);
}
