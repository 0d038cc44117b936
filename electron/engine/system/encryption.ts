// The key that the system's API server encrypts with before it writes to etcd, and the file that keeps it.
import { randomBytes, scrypt } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { SlipwayError } from '../../../shared/common/errors.ts';
import { Ciphertext, decrypt, encrypt } from '../../../shared/node/storage/cipher.ts';
import { makePrivateFolder, namesIn } from '../../../shared/node/storage/files.ts';
import { StoredFormat } from '../../../shared/node/storage/stored.ts';
import { createEncryptionKey } from './certificates.ts';

export const ENCRYPTION_FILE = 'encryption.json';

/** OWASP's setting for passwords: 128 MiB for each guess. */
const SCRYPT = { N: 2 ** 17, r: 8, p: 1, maxmem: 256 * 1024 ** 2 };

export interface Encryption {
  encryptionKey: string;
  /** Otherwise only Secrets are encrypted. */
  allResources?: boolean;
}

/** With neither `encryptionKey` nor `sealed`, the key has been given up, and etcd's Secrets are being replaced. */
const Stored = z.object({
  encryptionKey: z.optional(z.string()),
  sealed: z.optional(z.extend(Ciphertext, { salt: z.string() })),
  allResources: z.optional(z.boolean()),
});
export type StoredEncryption = z.infer<typeof Stored>;
export const encryptionFiles = new StoredFormat(2, Stored);

function keyFrom(passphrase: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(passphrase, salt, 32, SCRYPT, (error, key) => (error ? reject(error) : resolve(key))),
  );
}

export async function unseal(
  { encryptionKey, sealed }: StoredEncryption,
  passphrase: string,
): Promise<string | undefined> {
  return sealed ? decrypt(sealed, await keyFrom(passphrase, sealed.salt)) : encryptionKey;
}

/** Without a passphrase, the key is stored as it is. */
export async function writeEncryption(state: string, encryption: Encryption, passphrase?: string): Promise<void> {
  const { encryptionKey, allResources } = encryption;
  const salt = randomBytes(16).toString('base64');
  const sealed =
    passphrase === undefined ? undefined : { salt, ...encrypt(encryptionKey, await keyFrom(passphrase, salt)) };
  await makePrivateFolder(state);
  await encryptionFiles.write(join(state, ENCRYPTION_FILE), sealed ? { sealed, allResources } : encryption);
}

function lost(path: string, how: string): SlipwayError {
  return new SlipwayError('state-damaged', `${path} ${how}, so the stored Secrets cannot be read.`, {
    remedy: 'Restore the file from a backup, or remove the cluster with `slipway cluster delete NAME --force`.',
  });
}

/** Nothing for a system that has never run. */
export async function readEncryption(state: string): Promise<StoredEncryption | undefined> {
  const path = join(state, ENCRYPTION_FILE);
  const stored = await encryptionFiles.read(path);
  if (!stored && (await namesIn(join(state, 'etcd'))).length > 0) throw lost(path, 'is missing');
  return stored;
}

/** For a system that holds no cloud's credentials, whose key lies beside its data. */
export async function plainEncryption(state: string): Promise<Encryption> {
  const stored = await readEncryption(state);
  if (stored?.encryptionKey) return { ...stored, encryptionKey: stored.encryptionKey };
  if (stored) throw lost(join(state, ENCRYPTION_FILE), 'holds no key');
  const encryption = { encryptionKey: createEncryptionKey() };
  await writeEncryption(state, encryption);
  return encryption;
}
