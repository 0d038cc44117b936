import { join } from 'node:path';
import type { Answers, SecretStorage } from '../../../../shared/common/answers.ts';
import type { StateFolder } from '../../credentials/index.ts';
import { EtcdKey } from './etcd-key.ts';
import { refuseExposingTemplate } from './exposure.ts';
import { keepInputs } from './inputs.ts';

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
