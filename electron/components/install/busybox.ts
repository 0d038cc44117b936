import { readFileSync } from 'node:fs';
import { findProgram } from './command.ts';

const PT_INTERP = 3;

/** The machine's busybox, provided that it needs no shared libraries and so runs alone in an image. */
export function findStaticBusybox(): string | undefined {
  return ['busybox', 'busybox.static', 'busybox-static']
    .map((name) => findProgram(name, ['/usr/sbin', '/sbin']))
    .find((path) => path !== undefined && isStaticProgram(readFileSync(path)));
}

/** True of a 64-bit little-endian ELF file that names no dynamic loader. */
export function isStaticProgram(program: Buffer): boolean {
  if (program.toString('latin1', 0, 6) !== '\x7fELF\x02\x01') return false;
  const table = Number(program.readBigUInt64LE(0x20));
  const entrySize = program.readUInt16LE(0x36);
  const segments = Array.from({ length: program.readUInt16LE(0x38) }, (_, index) =>
    program.readUInt32LE(table + index * entrySize),
  );
  return !segments.includes(PT_INTERP);
}
