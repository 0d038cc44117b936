// One set of secrets on disk. Keychains limit an entry to a few kilobytes, less than a certificate, so the
// keychain holds a key of the set's own, and the file holds only what that key encrypts.
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import * as z from 'zod/mini';
import type { SecretStorage } from '../../shared/answers.ts';
import { SlipwayError } from '../../shared/errors.ts';
import { StoredFormat } from '../storage/stored.ts';
import { addKey, deleteKey, readKey } from './keychain.ts';

const CIPHER = 'aes-256-gcm';

const Secrets = z.record(z.string(), z.string());
export type Secrets = z.infer<typeof Secrets>;

const Sealed = z.object({ keyId: z.uuid(), nonce: z.string(), tag: z.string(), data: z.string() });
type Sealed = z.infer<typeof Sealed>;

/** With neither `sealed` nor `plain`, the secrets are asked for each time. */
const Vault = z.object({
  variables: z.array(z.string()),
  /** Which server and user they are for. */
  account: z.string(),
  sealed: z.optional(Sealed),
  plain: z.optional(Secrets),
});
export type Vault = z.infer<typeof Vault>;
const vaults = new StoredFormat(1, Vault);

async function seal(secrets: Secrets, label: string): Promise<Sealed> {
  const [key, nonce] = [randomBytes(32), randomBytes(12)];
  const cipher = createCipheriv(CIPHER, key, nonce);
  const data = Buffer.concat([cipher.update(JSON.stringify(secrets)), cipher.final()]).toString('base64');
  const tag = cipher.getAuthTag().toString('base64');
  return { keyId: await addKey(`Slipway: ${label}`, key), nonce: nonce.toString('base64'), tag, data };
}

export function readVault(path: string): Promise<Vault | undefined> {
  return vaults.read(path);
}

export async function openVault({ sealed, plain = {} }: Vault): Promise<Secrets> {
  if (!sealed) return plain;
  const remedy = 'Unlock the keychain, or give the secrets again.';
  const key = await readKey(sealed.keyId);
  if (!key) throw new SlipwayError('no-keychain', 'The keychain is locked, or has lost their entry.', { remedy });
  try {
    const decipher = createDecipheriv(CIPHER, key, Buffer.from(sealed.nonce, 'base64'), { authTagLength: 16 });
    decipher.setAuthTag(Buffer.from(sealed.tag, 'base64'));
    return Secrets.parse(
      JSON.parse(Buffer.concat([decipher.update(sealed.data, 'base64'), decipher.final()]).toString()),
    );
  } catch {
    throw new SlipwayError('state-damaged', 'The saved secrets are damaged.', { remedy });
  }
}

/** A key without its file opens nothing, so a keychain that is out of reach holds nothing up. */
async function replacing(path: string, change: () => Promise<void>): Promise<void> {
  const old = await readVault(path).catch(() => undefined);
  await change();
  if (old?.sealed) await deleteKey(old.sealed.keyId).catch(() => undefined);
}

export async function writeVault(
  path: string,
  { secrets, account, label }: { secrets: Secrets; account: string; label: string },
  storage: SecretStorage,
): Promise<void> {
  const vault: Vault = { variables: Object.keys(secrets), account };
  if (storage === 'file') vault.plain = secrets;
  if (storage === 'keychain' && vault.variables.length > 0) vault.sealed = await seal(secrets, label);
  await replacing(path, () => vaults.write(path, vault));
}

export function removeVault(path: string): Promise<void> {
  return replacing(path, () => rm(path, { force: true }));
}
