// State folders for `system run`, which last only as long as their process.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { PLATFORMS } from '../platforms/index.ts';
import { isAlive, ownIdentity } from '../process/identity.ts';
import { makePrivateFolder, namesIn } from '../storage/files.ts';
import { homeFolder } from '../storage/folders.ts';

const SWEEP_LIMIT_MS = 60_000;

export async function removeSystemFolder(folder: string): Promise<void> {
  for (const platform of PLATFORMS) await platform.sweep?.(folder, AbortSignal.timeout(SWEEP_LIMIT_MS));
  await rm(folder, { recursive: true, force: true });
}

/** A folder named after this process. Those of processes that were killed are removed on the way. */
export async function claimSystemFolder(): Promise<string> {
  const systems = join(homeFolder(), 'systems');
  for (const name of await namesIn(systems)) {
    const [, pid, started] = /^(\d+)-(.+)$/.exec(name) ?? [];
    if (
      !pid ||
      !started ||
      (await isAlive({ pid: Number(pid), started: Buffer.from(started, 'base64url').toString() }))
    )
      continue;
    await removeSystemFolder(join(systems, name)).catch(() => undefined);
  }
  const { pid, started } = await ownIdentity();
  const folder = join(systems, `${pid}-${Buffer.from(started).toString('base64url')}`);
  await makePrivateFolder(folder);
  return folder;
}
