import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { identityIn, identityText, isAlive, ownIdentity, type ProcessIdentity } from '../process/identity.ts';
import { pause } from '../async/wait.ts';
import { makePrivateFolder, namesIn } from './files.ts';

export interface Claim {
  owner: ProcessIdentity;
  purpose: string;
}

interface Found {
  path: string;
  claim: Claim;
  alive: boolean;
}

const TIE_BREAKS = 6;
const WAIT_POLL_MS = 200;

async function claimsIn(folder: string, prefix: string): Promise<Found[]> {
  const names = (await namesIn(folder)).filter((name) => name.startsWith(prefix));
  const found = await Promise.all(
    names.map(async (name) => {
      const [, purpose = '', identity = ''] = name.split('@');
      const owner = identityIn(identity);
      return owner ? [{ path: join(folder, name), claim: { owner, purpose }, alive: await isAlive(owner) }] : [];
    }),
  );
  return found.flat();
}

/** Covers every lock in the folder, since a deleted name is never locked again. Returns the claims that stay. */
export async function removeDeadClaims(folder: string): Promise<Found[]> {
  const claims = await claimsIn(folder, '');
  await Promise.all(claims.filter(({ alive }) => !alive).map(({ path }) => rm(path, { force: true })));
  return claims.filter(({ alive }) => alive);
}

/**
 * A lock that is free the moment its holder dies, which time-based lock libraries cannot offer.
 * Each contender writes a claim and then looks for others, so two can never both see none.
 * A claim is an empty file whose name says it all: it is never half written, and a full disk still takes it.
 */
export class Lock {
  readonly #folder: string;
  readonly #prefix: string;

  constructor(folder: string, name: string) {
    this.#folder = folder;
    this.#prefix = `${name}@`;
  }

  async holder(): Promise<Claim | undefined> {
    return (await claimsIn(this.#folder, this.#prefix)).find((found) => found.alive)?.claim;
  }

  /** `purpose` is a word or two of our own. Throws what `busyError` makes of the holder when the lock is taken. */
  async acquire(purpose: string, busyError: (holder: Claim) => Error): Promise<AsyncDisposable> {
    for (let attempt = 1; ; attempt++) {
      const outcome = await this.#claim(purpose);
      if ('held' in outcome) return outcome.held;
      if (attempt === TIE_BREAKS) throw busyError(outcome.rival);
      // The rival may have backed off just as we did.
      await pause(Math.random() * 20 * attempt);
    }
  }

  /** Takes the lock as soon as it is free. */
  async waitFor(purpose: string, onWait: () => void, signal: AbortSignal): Promise<AsyncDisposable> {
    for (;;) {
      const outcome = await this.#claim(purpose);
      if ('held' in outcome) return outcome.held;
      onWait();
      await pause(WAIT_POLL_MS * (0.5 + Math.random()), signal);
    }
  }

  async #claim(purpose: string): Promise<{ held: AsyncDisposable } | { rival: Claim }> {
    await makePrivateFolder(this.#folder);
    const owner = identityText(await ownIdentity());
    const path = join(this.#folder, `${this.#prefix}${purpose}@${owner}@${randomBytes(6).toString('hex')}`);
    const release = (): Promise<void> => rm(path, { force: true });
    const isRival = (found: Found): boolean => found.path !== path && basename(found.path).startsWith(this.#prefix);
    let isHeld = false;
    try {
      await writeFile(path, '', { mode: 0o600 });
      const rival = (await removeDeadClaims(this.#folder)).find(isRival);
      isHeld = !rival;
      return rival ? { rival: rival.claim } : { held: { [Symbol.asyncDispose]: release } };
    } finally {
      // After a failure too, or a window that stays open would hold the lock for good.
      if (!isHeld) await release();
    }
  }
}
