import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, expect } from 'vitest';
import yazl from 'yazl';
import { InputError } from '../../../shared/common/errors.ts';
import { writeCharm } from '../../support/models/charms.ts';

export const METADATA = 'name: web\nseries: [kubernetes]\n';
export const SMALLEST = { 'metadata.yaml': METADATA, dispatch: '#!/bin/sh\n' };

const root = mkdtempSync(join(tmpdir(), 'slipway-charms-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const scratch = () => mkdtempSync(join(root, 'case-'));
export const folderOf = (files: Record<string, string | Uint8Array>) => writeCharm(scratch(), files);

export function fileOf(bytes: Uint8Array | string, name = 'web.charm') {
  const path = join(scratch(), name);
  writeFileSync(path, bytes);
  return path;
}

export type Entry = [path: string, content: string | Buffer, mode?: number];
export const link = (path: string, target: string): Entry => [path, target, 0o120777];

/** Takes any name: the library writes a stand-in of the same length, which is then replaced. */
export async function zipOf(entries: Entry[]) {
  const zip = new yazl.ZipFile();
  const standIns = entries.map(([path], index) => String.fromCharCode(65 + index).repeat(Buffer.byteLength(path)));
  entries.forEach(([, content, mode = 0o100644], index) =>
    zip.addBuffer(Buffer.from(content), standIns[index], { mode, compress: false }),
  );
  zip.end();
  const bytes = await buffer(zip.outputStream);
  let central = bytes.readUInt32LE(bytes.length - 6);
  for (const [path] of entries) {
    bytes.write(path, central + 46);
    bytes.write(path, bytes.readUInt32LE(central + 42) + 30);
    central += 46 + bytes.readUInt16LE(central + 28) + bytes.readUInt16LE(central + 30);
  }
  return bytes;
}

/** The message of the InputError that it must end with. */
export async function refusalOf(attempt: Promise<unknown> | (() => unknown)) {
  const error = await (typeof attempt === 'function' ? Promise.resolve().then(attempt) : attempt).then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(InputError);
  return error.message as string;
}
