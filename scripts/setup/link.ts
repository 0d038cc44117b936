import { existsSync, mkdirSync, realpathSync, renameSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';

/** Points a link at a program, with no moment at which the link is absent. */
export function linkProgram(link: string, program: string): void {
  const target = realpathSync(program);
  if (existsSync(link) && realpathSync(link) === target) return;
  const draft = `${link}.${process.pid}`;
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(target, draft);
  renameSync(draft, link);
}
