import { chmod, lchown, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { componentFile, componentFolder, type ComponentName } from '../../../components/index.ts';
import type { Files } from '../../../system/control-plane.ts';

/** The folder of certificates, settings and programs that a supervisor starts from. It is made anew at each start. */
export class BootFolder {
  /** Where the supervisor finds it. */
  readonly inSandbox: string;
  readonly onHost: string;
  /** Files and folders of the host to show in it, by their place in it. */
  readonly binds = new Map<string, string>();
  readonly #files = new Map<string, string | Buffer>();
  readonly #folders = new Set<string>();
  readonly #components: { name: ComponentName; file: string }[] = [];

  constructor(onHost: string, inSandbox: string) {
    this.onHost = onHost;
    this.inSandbox = inSandbox;
  }

  /** Returns the path in the sandbox, as `addAll` and `expose` do. */
  add(path: string, content: string | Buffer): string {
    this.#files.set(path, content);
    return join(this.inSandbox, path);
  }

  addAll(folder: string, files: Files): string {
    for (const [name, content] of Object.entries(files)) this.add(join(folder, name), content);
    return join(this.inSandbox, folder);
  }

  /** Makes a file or folder of the host reachable. A supervisor with no filesystem of its own uses it where it is. */
  expose(path: string, source: string, type: 'file' | 'folder' = 'file'): string {
    if (this.inSandbox === this.onHost) return source;
    this.binds.set(path, source);
    if (type === 'file') this.#files.set(path, '');
    else this.#folders.add(path);
    return join(this.inSandbox, path);
  }

  /** Exposes a component's file, whose hash `write` checks. */
  component(path: string, name: ComponentName, file: string): string {
    this.#components.push({ name, file });
    return this.expose(path, join(componentFolder(name), file));
  }

  async write(owner: number | undefined, signal: AbortSignal): Promise<void> {
    for (const { name, file } of this.#components) await componentFile(name, file, signal);
    await rm(this.onHost, { recursive: true, force: true });
    const folders = new Set(['.']);
    for (const leaf of [...this.#folders, ...[...this.#files.keys()].map(dirname)]) {
      for (let folder = leaf; !folders.has(folder); folder = dirname(folder)) folders.add(folder);
    }
    for (const folder of [...folders].toSorted()) await makeOwnedFolder(join(this.onHost, folder), owner, 0o700);
    const writes = [...this.#files].map(async ([path, content]) => {
      const file = join(this.onHost, path);
      await writeFile(file, content, { mode: path.startsWith('bin/') ? 0o700 : 0o600 });
      if (owner !== undefined) await lchown(file, owner, owner);
    });
    await Promise.all(writes);
  }
}

/** `owner` is the host id of the node's root, where that is not our own. */
export async function makeOwnedFolder(path: string, owner: number | undefined, mode: number): Promise<void> {
  await mkdir(path, { recursive: true });
  await chmod(path, mode);
  if (owner !== undefined) await lchown(path, owner, owner);
}
