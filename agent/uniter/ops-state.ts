// `ops` keeps stored state and deferred events in a SQLite file beside the charm. The committed copy is the truth:
// it is put there before each run, so a run that fails leaves no trace and a new pod loses nothing.
import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { RemotePlace } from './host.ts';

const FILE = '.unit-state.db';
/** A journal left by a killed run would be played back onto the restored file. */
const JOURNAL = `${FILE}-journal`;
const LIMIT_MIB = 8;

/** `remote` is absent for the charm directory on this side. */
export async function restoreOpsState(
  state: string | undefined,
  charmDir: string,
  remote: RemotePlace | undefined,
  signal: AbortSignal,
): Promise<void> {
  const contents = Buffer.from(state ?? '', 'base64');
  if (!remote) {
    for (const name of [FILE, JOURNAL]) await rm(join(charmDir, name), { force: true });
    if (state) await writeFile(join(charmDir, FILE), contents, { mode: 0o600 });
  } else if (state) {
    await Promise.all([remote.writeFile(FILE, contents, signal), remote.writeFile(JOURNAL, Buffer.alloc(0), signal)]);
  }
}

export async function collectOpsState(
  charmDir: string,
  remote: RemotePlace | undefined,
  signal: AbortSignal,
): Promise<string | undefined> {
  const path = join(charmDir, FILE);
  const contents = await (remote ? remote.readFile(FILE, signal) : existsSync(path) ? readFile(path) : undefined);
  if (contents && contents.length > LIMIT_MIB << 20)
    throw new Error(`the charm's stored state (${FILE}) is over ${LIMIT_MIB} MiB, which is the limit`);
  return contents?.toString('base64');
}
