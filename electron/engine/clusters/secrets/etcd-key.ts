// The key to a cluster's etcd. Providers read their credentials from Secrets there, so the key is kept as safe
// as the credentials are: sealed under a passphrase in the keychain, or else under the credentials themselves.
import { join } from 'node:path';
import type { Answers, SecretStorage } from '../../../../shared/common/answers.ts';
import type { StateFolder } from '../../credentials/index.ts';
import { refuseExposingTemplate } from './exposure.ts';
import { keepInputs, readKeyFiles } from './inputs.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { secretsOf } from '../../answers/secrets.ts';
import { platformNamed } from '../../platforms/index.ts';
import { createEncryptionKey } from '../../system/certificates.ts';
import {
  type Encryption,
  ENCRYPTION_FILE,
  encryptionFiles,
  readEncryption,
  unseal,
  writeEncryption,
} from '../../system/encryption.ts';
import { SecretEscrow } from './secret-escrow.ts';

export interface OpenedKey {
  encryption: Encryption;
  /** What it was sealed under, if anything. */
  passphrase?: string;
}

interface Passphrases {
  /** The keychain's. */
  saved?: string;
  /** The credentials themselves. */
  derived: string;
}

async function passphraseFrom(answers: Answers): Promise<string> {
  const provider = await platformNamed(answers.platform).account?.provider();
  const ofProfile = await provider?.portable?.(answers).catch(() => ({}));
  const secrets = await secretsOf({ ...answers, variables: { ...answers.variables, ...ofProfile } });
  const files = Object.entries(await readKeyFiles(answers)).map(([name, bytes]) => [name, bytes.toString('base64')]);
  return JSON.stringify([...Object.entries(secrets), ...files].map((entry) => entry.join('=')).toSorted());
}

export class EtcdKey {
  readonly escrow: SecretEscrow;
  readonly #system: string;
  readonly #storage: SecretStorage;
  readonly #passphrases: Passphrases;

  /** `answers` have their secrets. `saved` is the keychain's passphrase. */
  static async of(system: string, storage: SecretStorage, answers: Answers, saved?: string): Promise<EtcdKey> {
    return new EtcdKey(system, storage, { saved, derived: await passphraseFrom(answers) });
  }

  private constructor(system: string, storage: SecretStorage, passphrases: Passphrases) {
    this.escrow = new SecretEscrow(system);
    this.#system = system;
    this.#storage = storage;
    this.#passphrases = passphrases;
  }

  get #passphrase(): string | undefined {
    const { saved, derived } = this.#passphrases;
    return this.#storage === 'file' ? undefined : (saved ?? derived);
  }

  /** `changed`: it is sealed under other credentials than these, or under a keychain that is out of reach. */
  async open(): Promise<OpenedKey | 'none' | 'changed'> {
    const stored = await readEncryption(this.#system);
    if (!stored) return 'none';
    const { saved, derived } = this.#passphrases;
    for (const passphrase of saved === undefined ? [derived] : [saved, derived]) {
      const encryptionKey = await unseal(stored, passphrase);
      const { allResources, sealed } = stored;
      if (encryptionKey) return { encryption: { encryptionKey, allResources }, passphrase: sealed && passphrase };
    }
    if (this.escrow.exists && !stored.allResources) return 'changed';
    throw new SlipwayError(
      'no-keychain',
      `The key to ${join(this.#system, 'etcd')} is in the keychain, which did not give it.`,
      {
        remedy: 'Unlock the keychain and try again. If its entry is lost, restore a backup. Nothing was changed.',
      },
    );
  }

  /** For an etcd that holds no Secrets. */
  generate(allResources?: boolean): Encryption {
    return { encryptionKey: createEncryptionKey(), allResources };
  }

  /** Before etcd's Secrets are replaced, so that an interrupted replacement is begun again. */
  giveUp(): Promise<void> {
    return encryptionFiles.write(join(this.#system, ENCRYPTION_FILE), {});
  }

  save(encryption: Encryption): Promise<void> {
    return writeEncryption(this.#system, encryption, this.#passphrase);
  }

  /** Stores it as the cluster's secrets are stored now. */
  async reseal({ encryption, passphrase }: OpenedKey): Promise<void> {
    // Credentials change, so a plain key is sealed under them only once a run has written the escrow.
    if (passphrase === undefined && this.#passphrases.saved === undefined && !this.escrow.exists) return;
    if (passphrase !== this.#passphrase) await this.save(encryption);
  }
}

/** Puts an existing cluster's credentials into `storage`, and seals etcd's key to match. `before` opens that now. */
export async function keepCredentials(
  store: StateFolder,
  answers: Answers,
  storage: SecretStorage,
  before: { key: EtcdKey; passphrase?: string },
): Promise<void> {
  if (storage === 'ask') await refuseExposingTemplate(answers);
  const opened = await before.key.open();
  const reseal = async (passphrase?: string): Promise<void> => {
    if (typeof opened !== 'object') return;
    await (await EtcdKey.of(join(store.folder, 'system'), storage, answers, passphrase)).reseal(opened);
  };
  // The keychain has its passphrase before the key is sealed under it, and until the key no longer is.
  if (storage !== 'keychain') await reseal();
  const { passphrase } = await keepInputs(store, answers, storage, before.passphrase);
  if (storage === 'keychain') await reseal(passphrase);
}
