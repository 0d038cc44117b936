// A component's receipt holds the hash that each of its files had when it was installed.
import { access, constants, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, messageOf } from '../../../shared/common/errors.ts';
import { hashesTo, sha256OfFile } from './hash.ts';

const RECEIPT = 'receipt.json';
const FORMAT_VERSION = 1;

interface Receipt {
  version: number;
  sha256: Record<string, string>;
}

export async function writeReceipt(folder: string, files: readonly string[], signal: AbortSignal): Promise<void> {
  const receipt: Receipt = { version: FORMAT_VERSION, sha256: {} };
  for (const file of files) receipt.sha256[file] = await sha256OfFile(join(folder, file), signal);
  await writeFile(join(folder, RECEIPT), `${JSON.stringify(receipt, null, 2)}\n`);
}

/** Says what is wrong with a file, or nothing when it is as it was installed. */
export async function findDamage(
  folder: string,
  file: string,
  signal?: AbortSignal,
  matches = hashesTo,
): Promise<string | undefined> {
  const expected = await recordedHash(folder, file);
  if (!expected) return `${RECEIPT} is unreadable or does not list ${file}`;
  const path = join(folder, file);
  try {
    if (!(await matches(path, expected, signal))) return `${file} has changed since it was installed`;
    if (file.startsWith('bin/')) await access(path, constants.X_OK);
    return undefined;
  } catch (error) {
    signal?.throwIfAborted();
    return codeOf(error) === 'ENOENT' ? `${file} is gone` : `${file} cannot be used (${messageOf(error)})`;
  }
}

export async function recordedHash(folder: string, file: string): Promise<string | undefined> {
  try {
    const receipt = JSON.parse(await readFile(join(folder, RECEIPT), 'utf8')) as Receipt;
    return receipt.version === FORMAT_VERSION ? receipt.sha256[file] : undefined;
  } catch {
    return undefined;
  }
}
