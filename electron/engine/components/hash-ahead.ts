import { componentFile } from './index.ts';
import { knownHashes, type KnownHashes } from './known-hashes.ts';
import { type ComponentName, PINS } from './pins.ts';

/** Reads these components' files before they are needed. Damage is left for whoever needs the file to report. */
export async function hashAhead(names: readonly ComponentName[], signal: AbortSignal): Promise<KnownHashes> {
  for (const name of names) {
    // Slipway never starts kubectl.
    for (const file of PINS[name].files.filter((one) => one !== 'bin/kubectl')) {
      await componentFile(name, file, signal).catch(() => signal.throwIfAborted());
    }
  }
  return knownHashes();
}
