import { readFileSync } from 'node:fs';
import { findProgram, SYSTEM_PATH } from '../../../../shared/node/process/programs.ts';
import { isElf, loaderOf } from './elf.ts';

/** The machine's busybox, provided that it needs no shared libraries and so runs alone in an image. */
export function findStaticBusybox(): string | undefined {
  return ['busybox', 'busybox.static', 'busybox-static']
    .map((name) => findProgram(name, process.env.PATH, SYSTEM_PATH))
    .find((path) => path !== undefined && isStaticProgram(readFileSync(path)));
}

/** True of a 64-bit little-endian ELF file that names no dynamic loader. */
export function isStaticProgram(program: Buffer): boolean {
  return isElf(program) && loaderOf(program) === undefined;
}
