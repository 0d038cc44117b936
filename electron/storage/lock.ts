import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { isAlive, ownIdentity, ProcessIdentity } from '../process/identity.ts';
import { makePrivateFolder, namesIn } from './files.ts';
import { StoredFormat } from './stored.ts';

const Claim = z.object({ owner: ProcessIdentity, purpose: z.string() });
export type Claim = z.infer<typeof Claim>;
const claims = new StoredFormat(1, Claim);

const TIE_BREAKS = 6;

/**
 * A lock that is free the moment its holder dies, which time-based lock libraries cannot offer.
 * Each contender writes a claim and then looks for others, so two can never both see none.
 */
export class Lock {
  readonly #folder: string;
  readonly #prefix: string;

  constructor(folder: string, name: string) {
    this.#folder = folder;
    this.#prefix = `${name}@`;
  }

  async holder(): Promise<Claim | undefined> {
    return (await this.#claims()).find((found) => found.alive)?.claim;
  }

  /** Throws what `refusal` makes of the holder when the lock is taken. */
  async acquire(purpose: string, refusal: (holder: Claim) => Error): Promise<AsyncDisposable> {
    await makePrivateFolder(this.#folder);
    const path = join(this.#folder, `${this.#prefix}${randomUUID()}.json`);
    const release = (): Promise<void> => rm(path, { force: true });
    for (let attempt = 1; ; attempt++) {
      await claims.write(path, { owner: await ownIdentity(), purpose });
      const others = (await this.#claims()).filter((found) => found.path !== path);
      const rival = others.find((found) => found.alive);
      if (!rival) {
        await Promise.all(others.map((dead) => rm(dead.path, { force: true })));
        return { [Symbol.asyncDispose]: release };
      }
      await release();
      if (attempt === TIE_BREAKS) throw refusal(rival.claim);
      // The rival may have backed off just as we did.
      await sleep(Math.random() * 20 * attempt);
    }
  }

  async #claims(): Promise<{ path: string; claim: Claim; alive: boolean }[]> {
    const names = (await namesIn(this.#folder)).filter(
      (name) => name.startsWith(this.#prefix) && name.endsWith('.json'),
    );
    const found = await Promise.all(
      names.map(async (name) => {
        const path = join(this.#folder, name);
        const claim = await claims.read(path).catch(() => undefined);
        return claim ? [{ path, claim, alive: await isAlive(claim.owner) }] : [];
      }),
    );
    return found.flat();
  }
}
