import { existsSync } from 'node:fs';
import { readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { ApplicationRecord } from '../../shared/common/models/records.ts';
import { charmVersionOf } from '../../shared/node/juju/sidecar-pod.ts';
import { type Downloader, fetchVerified } from '../common/fetch-verified.ts';
import { unpackCharm } from '../common/unpack-charm.ts';
import type { CharmGuard } from '../uniter/charm-guard.ts';

/** Keeps the unpacked charm in `<dir>/charm`. An operator's units and pods each get a copy of that. */
export class CharmInstaller {
  readonly #dir: string;
  readonly #download: Downloader;
  readonly #guard: CharmGuard;
  #version: string | undefined;

  constructor(dir: string, download: Downloader, guard: CharmGuard) {
    this.#dir = dir;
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

  /** Until the new charm is whole, the old charm stays usable. */
  async install(application: ApplicationRecord, onDownload: () => void, signal: AbortSignal): Promise<void> {
    const { sha256, modifiedVersion } = application.charm;
    const [charm, state] = [join(this.#dir, 'charm'), join(this.#dir, 'state')];
    const [staging, bundles, receipt] = [join(state, 'unpacking'), join(state, 'bundles'), join(state, 'operator')];
    for (const partial of [staging, join(bundles, 'downloads')]) await rm(partial, { recursive: true, force: true });

    const wanted = JSON.stringify({ format: 1, sha256, modifiedVersion });
    if (!existsSync(charm) || !existsSync(receipt) || (await readFile(receipt, 'utf8')) !== wanted) {
      onDownload();
      const [path, partial] = [join(bundles, sha256), join(bundles, 'downloads', sha256)];
      await fetchVerified({ what: 'charm', sha256, path, partial }, this.#download, signal);
      await unpackCharm(path, join(staging, 'charm'), signal);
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
}
