// A target's stamp lists every file that the build read or wrote, one a line, and carries the time at which the
// build began. The target is fresh while all those files exist and none is newer. scripts/slipway reads stamps too.
import { mkdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function stampPath(root: string, target: string): string {
  return join(root, 'dist/.stamps', target);
}

export function stampedFiles(root: string, target: string): string[] {
  const stamp = stampPath(root, target);
  return modified(stamp) === undefined ? [] : readFileSync(stamp, 'utf8').split('\n').filter(Boolean);
}

export function isFresh(root: string, target: string): boolean {
  const built = modified(stampPath(root, target));
  if (built === undefined) return false;
  return stampedFiles(root, target).every((file) => (modified(join(root, file)) ?? Infinity) <= built);
}

/** Replaces a file in one step, so that a running program or a second build never sees half of it. */
export function writeDated(path: string, contents: string | Uint8Array, date: Date): void {
  const draft = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, contents);
  utimesSync(draft, date, date);
  renameSync(draft, path);
}

export function modified(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs;
}
