// Where credentials lie while a program needs them as files: outside the state folder, and on a Linux desktop in memory.
import { existsSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { makeScratch, sweepScratch } from '../../../shared/node/storage/scratch.ts';

const PREFIX = 'slipway-keys-';

/** `su` and containers pass on the variable without the folder. */
const parentFolder = (): string => [process.env.XDG_RUNTIME_DIR ?? ''].find(existsSync) ?? tmpdir();

let made: Promise<string> | undefined;

/** This process's own. It is owner-only, and goes when the process exits. */
export function runtimeFolder(): Promise<string> {
  return (made ??= makeScratch(parentFolder(), PREFIX).then((folder) => {
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
    return folder;
  }));
}

/** Removes those of processes that were killed. */
export function sweepRuntimeFolders(): Promise<void> {
  return sweepScratch(parentFolder(), PREFIX);
}
