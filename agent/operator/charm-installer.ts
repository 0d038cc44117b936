import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import writeFileAtomic from 'write-file-atomic';
import { SlipwayError } from '../../shared/errors.ts';
import type { ApplicationRecord } from '../../shared/models/records.ts';
import { unpackCharm } from '../common/unpack-charm.ts';
import type { CharmGuard } from '../uniter/charm-guard.ts';
import { charmVersionOf } from '../uniter/resolver.ts';

export type Downloader = (sha256: string, signal: AbortSignal) => Promise<Readable>;

async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** Keeps the application's copy of the charm, from which each unit and each pod gets its own. */
export class CharmInstaller {
  readonly #dir: string;
  readonly #download: Downloader;
  readonly #guard: CharmGuard;
  #version: string | undefined;

  constructor(applicationDir: string, download: Downloader, guard: CharmGuard) {
    this.#dir = applicationDir;
    this.#download = download;
    this.#guard = guard;
  }

  has(application: ApplicationRecord): boolean {
    return this.#version === charmVersionOf(application);
  }

  /** The folder does not change while `read` runs. */
  withCharm<Result>(read: (dir: string, version: string) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    return this.#guard.visit(() => read(join(this.#dir, 'charm'), this.#version ?? ''), signal);
  }

  /** Until the new charm is whole, the old one stays usable. */
  async install(application: ApplicationRecord, onDownload: () => void, signal: AbortSignal): Promise<void> {
    const { sha256, modifiedVersion } = application.charm;
    const [charm, state] = [join(this.#dir, 'charm'), join(this.#dir, 'state')];
    const [staging, bundles, receipt] = [join(state, 'unpacking'), join(state, 'bundles'), join(state, 'operator')];
    for (const partial of [staging, join(bundles, 'downloads')]) await rm(partial, { recursive: true, force: true });

    const wanted = JSON.stringify({ format: 1, sha256, modifiedVersion });
    if (!existsSync(charm) || !existsSync(receipt) || (await readFile(receipt, 'utf8')) !== wanted) {
      onDownload();
      await unpackCharm(await this.#fetch(bundles, sha256, signal), join(staging, 'charm'), signal);
      await this.#guard.lock(signal);
      this.#version = undefined;
      await rm(receipt, { force: true });
      await rm(charm, { recursive: true, force: true });
      await rename(join(staging, 'charm'), charm);
      await writeFileAtomic(receipt, wanted);
      for (const name of await readdir(bundles))
        if (name !== sha256) await rm(join(bundles, name), { recursive: true });
    }
    this.#version = charmVersionOf(application);
    this.#guard.unlock();
  }

  async #fetch(bundles: string, sha256: string, signal: AbortSignal): Promise<string> {
    if (!/^[\da-f]{64}$/.test(sha256)) throw new Error(`"${sha256}" is not a SHA-256 hash.`);
    const [archive, partial] = [join(bundles, sha256), join(bundles, 'downloads', sha256)];
    if (existsSync(archive) && (await hashOf(archive)) === sha256) return archive;

    await mkdir(join(bundles, 'downloads'), { recursive: true });
    await pipeline(await this.#download(sha256, signal), createWriteStream(partial), { signal });
    const found = await hashOf(partial);
    if (found !== sha256) {
      await rm(partial);
      throw new SlipwayError('charm-hash-mismatch', `The charm's SHA-256 is ${found}, and should be ${sha256}.`, {
        remedy: 'Refresh the application, which uploads the charm again.',
      });
    }
    await rename(partial, archive);
    return archive;
  }
}
