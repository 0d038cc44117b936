// Gives a unit its own copy of the charm. A later copy replaces the charm's files and keeps those that hooks made.
import { existsSync } from 'node:fs';
import { copyFile, lstat, mkdir, readdir, readFile, readlink, rm, rmdir, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod/mini';
import { SlipwayError } from '../../shared/common/errors.ts';

const Entry = z.object({ path: z.string(), type: z.enum(['folder', 'file', 'link']) });
type Entry = z.infer<typeof Entry>;

/** `version` is empty while a copy is under way. Folders come before what is in them. */
const Manifest = z.object({ format: z.literal(1), version: z.string(), entries: z.array(Entry) });

async function entriesIn(root: string, folder = ''): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const found of await readdir(join(root, folder), { withFileTypes: true })) {
    const path = join(folder, found.name);
    if (found.isDirectory()) entries.push({ path, type: 'folder' }, ...(await entriesIn(root, path)));
    else entries.push({ path, type: found.isSymbolicLink() ? 'link' : 'file' });
  }
  return entries;
}

export class CharmDeployer {
  readonly #charmDir: string;
  readonly #manifestPath: string;
  #version: string | undefined;

  constructor(charmDir: string, manifestPath: string) {
    this.#charmDir = charmDir;
    this.#manifestPath = manifestPath;
  }

  /** Safe to repeat after a crash at any point. */
  async deploy(source: string, version: string): Promise<void> {
    if (this.#version === version) return;
    this.#version = undefined;
    const before = await this.#readManifest();
    if (before?.version !== version) {
      const entries = await entriesIn(source);
      await mkdir(this.#charmDir, { recursive: true });
      await this.#writeManifest('', before?.entries ?? []);
      for (const entry of before?.entries.toReversed() ?? []) await this.#remove(entry);
      if ((await readdir(this.#charmDir)).length > 0) for (const entry of entries) await this.#makeRoom(entry);
      await this.#writeManifest('', entries);
      for (const entry of entries) if (entry.type === 'folder') await this.#copy(source, entry);
      const copies = entries.filter(({ type }) => type !== 'folder').map((entry) => this.#copy(source, entry));
      await Promise.all(copies).finally(() => Promise.allSettled(copies));
      await this.#writeManifest(version, entries);
    }
    this.#version = version;
  }

  async #readManifest(): Promise<z.infer<typeof Manifest> | undefined> {
    if (!existsSync(this.#manifestPath) || !existsSync(this.#charmDir)) return undefined;
    return Manifest.parse(JSON.parse(await readFile(this.#manifestPath, 'utf8')));
  }

  async #writeManifest(version: string, entries: Entry[]): Promise<void> {
    await mkdir(dirname(this.#manifestPath), { recursive: true });
    await writeFileAtomic(this.#manifestPath, JSON.stringify({ format: 1, version, entries }));
  }

  async #remove({ path, type }: Entry): Promise<void> {
    const target = join(this.#charmDir, path);
    const found = await lstat(target).catch(() => undefined);
    if (found && !found.isDirectory()) await rm(target);
    else if (found && type === 'folder') {
      await rm(join(target, '__pycache__'), { recursive: true, force: true });
      if ((await readdir(target)).length === 0) await rmdir(target);
    }
  }

  async #makeRoom({ path, type }: Entry): Promise<void> {
    const target = join(this.#charmDir, path);
    const found = await lstat(target).catch(() => undefined);
    if (found && found.isDirectory() !== (type === 'folder')) {
      const made = found.isDirectory() ? 'folder' : 'file';
      throw new SlipwayError('charm-conflict', `The charm has a ${type} at ${path}, where a hook has made a ${made}.`, {
        remedy: `Remove ${target}, or refresh to another charm.`,
      });
    }
    if (found && type !== 'folder') await rm(target);
  }

  async #copy(source: string, { path, type }: Entry): Promise<void> {
    const [from, to] = [join(source, path), join(this.#charmDir, path)];
    if (type === 'folder') await mkdir(to, { recursive: true });
    else if (type === 'link') await symlink(await readlink(from), to);
    else await copyFile(from, to);
  }
}
