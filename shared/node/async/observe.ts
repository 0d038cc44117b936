import { type FSWatcher, watch } from 'node:fs';

/** A process that dies touches no file, so every observer also looks again this often. */
const RECHECK_MS = 1500;

export interface Observation<Value> {
  /** Folders whose changes may change the value. They need not exist yet. */
  folders: () => readonly string[] | Promise<readonly string[]>;
  read: () => Promise<Value>;
}

/**
 * Calls `listener` with the value now and whenever it differs, whichever process changed the files.
 * The function returned makes the observer read again at once.
 */
export function observe<Value>(
  { folders, read }: Observation<Value>,
  listener: (value: Value) => void,
  signal: AbortSignal,
): () => void {
  if (signal.aborted) return () => undefined;
  const watchers = new Map<string, FSWatcher>();
  let last: string | undefined;
  let reading = false;
  let stale = false;

  function watchOnly(wanted: readonly string[]): void {
    for (const [folder, watcher] of watchers) {
      if (wanted.includes(folder)) continue;
      watcher.close();
      watchers.delete(folder);
    }
    for (const folder of wanted.filter((candidate) => !watchers.has(candidate))) {
      try {
        watchers.set(folder, watch(folder, { signal }, refresh).on('error', refresh));
      } catch {
        // Not there yet, or out of watches: the recheck covers both.
      }
    }
  }

  async function readUntilFresh(): Promise<void> {
    while (stale && !signal.aborted) {
      stale = false;
      watchOnly(await folders());
      const value = await read();
      const text = JSON.stringify([value]);
      if (text !== last && !signal.aborted) listener(value);
      last = text;
    }
  }

  function refresh(): void {
    stale = true;
    if (reading) return;
    reading = true;
    void readUntilFresh()
      // A folder that is being deleted fails to read for a moment; the last value stands until the next look.
      .catch(() => undefined)
      .finally(() => (reading = false));
  }

  const recheck = setInterval(refresh, RECHECK_MS);
  signal.addEventListener('abort', () => clearInterval(recheck), { once: true });
  refresh();
  return refresh;
}
