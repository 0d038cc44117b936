import * as z from 'zod/mini';
import { os } from '../os/index.ts';

/** A pid may be reused by another process. With its start time, it names one process for good. */
export const ProcessIdentity = z.object({ pid: z.int().check(z.gt(0)), started: z.string() });
export type ProcessIdentity = z.infer<typeof ProcessIdentity>;

export async function identify(pid: number): Promise<ProcessIdentity | undefined> {
  const started = await os.startMarkOf(pid);
  return started === undefined ? undefined : { pid, started };
}

export async function ownIdentity(): Promise<ProcessIdentity> {
  const identity = await identify(process.pid);
  if (!identity) throw new Error('The operating system does not list this process.');
  return identity;
}

export async function isAlive({ pid, started }: ProcessIdentity): Promise<boolean> {
  return (await os.startMarkOf(pid)) === started;
}

/** For a file's name, where it is whole from the moment that the file exists. */
export function identityText({ pid, started }: ProcessIdentity): string {
  return `${pid}-${Buffer.from(started).toString('base64url')}`;
}

/** Reads the `identityText` that `text` begins with. */
export function identityIn(text: string): ProcessIdentity | undefined {
  const [, pid, started] = /^([1-9]\d*)-([\w-]+)/.exec(text) ?? [];
  return started ? { pid: Number(pid), started: Buffer.from(started, 'base64url').toString() } : undefined;
}
