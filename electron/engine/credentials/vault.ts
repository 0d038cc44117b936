// One set of secrets on disk. Keychains limit an entry to a few kilobytes, less than a certificate, so the
// keychain holds a key of the set's own, and the file holds only what that key encrypts.
import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import * as z from 'zod/mini';
import type { SecretStorage } from '../../../shared/common/answers.ts';
import { SlipwayError } from '../../../shared/common/errors.ts';
import { Ciphertext, decrypt, encrypt } from '../../../shared/node/storage/cipher.ts';
import { StoredFormat } from '../../../shared/node/storage/stored.ts';
import { addKey, deleteKey, readKey } from './keychain.ts';

const Secrets = z.record(z.string(), z.string());
export type Secrets = z.infer<typeof Secrets>;

const Sealed = z.extend(Ciphertext, { keyId: z.uuid() });
type Sealed = z.infer<typeof Sealed>;

/** With neither `sealed` nor `plain`, the secrets are asked for each time. */
const Vault = z.object({
  variables: z.array(z.string()),
  /** The files that are kept with them. Format 1 lacks this, and has plain copies in `inputs/`. */
  files: z.optional(z.array(z.string())),
  /** Which server and user the secrets are for. */
  account: z.string(),
  sealed: z.optional(Sealed),
  plain: z.optional(Secrets),
});
export type Vault = z.infer<typeof Vault>;
const vaults = new StoredFormat(2, Vault);

/** Where `sealed` and `plain` hold what is not a variable. No variable has such a name. */
const PASSPHRASE = ':passphrase';
const fileEntry = (name: string): string => `:file:${name}`;

export interface Contents {
  secrets: Secrets;
  files: Record<string, Buffer>;
  /** What etcd's key is sealed under. */
  passphrase?: string;
}

async function seal(entries: Secrets, label: string): Promise<Sealed> {
  const key = randomBytes(32);
  return { keyId: await addKey(`Slipway: ${label}`, key), ...encrypt(JSON.stringify(entries), key) };
}

async function unseal(sealed: Sealed): Promise<Secrets> {
  const remedy = 'Unlock the keychain, or give the secrets again.';
  const key = await readKey(sealed.keyId);
  if (!key) throw new SlipwayError('no-keychain', 'The keychain is locked, or has lost their entry.', { remedy });
  const text = decrypt(sealed, key);
  if (text === undefined) throw new SlipwayError('state-damaged', 'The saved secrets are damaged.', { remedy });
  return Secrets.parse(JSON.parse(text));
}

export function readVault(path: string): Promise<Vault | undefined> {
  return vaults.read(path);
}

export async function openVault({ sealed, plain = {}, files = [] }: Vault): Promise<Contents> {
  const entries = sealed ? await unseal(sealed) : plain;
  const bytesOf = (name: string): Buffer => Buffer.from(entries[fileEntry(name)] ?? '', 'base64');
  return {
    secrets: Object.fromEntries(Object.entries(entries).filter(([name]) => !name.startsWith(':'))),
    files: Object.fromEntries(files.map((name) => [name, bytesOf(name)])),
    passphrase: entries[PASSPHRASE],
  };
}

/** Deletes the old vault's key afterwards, if the keychain allows. A key without its file opens nothing. */
async function replacing(path: string, change: () => Promise<void>): Promise<void> {
  const old = await readVault(path).catch(() => undefined);
  await change();
  if (old?.sealed) await deleteKey(old.sealed.keyId).catch(() => undefined);
}

export async function writeVault(
  path: string,
  contents: Partial<Contents> & { secrets: Secrets; account: string; label: string },
  storage: SecretStorage,
): Promise<void> {
  const { secrets, files = {}, passphrase, account, label } = contents;
  const entries = { ...secrets, ...(passphrase && { [PASSPHRASE]: passphrase }) } as Secrets;
  for (const [name, bytes] of Object.entries(files)) entries[fileEntry(name)] = bytes.toString('base64');
  const vault: Vault = { variables: Object.keys(secrets), files: storage === 'ask' ? [] : Object.keys(files), account };
  if (storage === 'file') vault.plain = entries;
  if (storage === 'keychain' && Object.keys(entries).length > 0) vault.sealed = await seal(entries, label);
  await replacing(path, () => vaults.write(path, vault));
}

export function removeVault(path: string): Promise<void> {
  return replacing(path, () => rm(path, { force: true }));
}
