import { type Answers, SECRET_STORAGES, type SecretStorage } from '../../../shared/common/answers.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { secretsOf } from '../../engine/answers/secrets.ts';
import { readKeyFiles } from '../../engine/clusters/secrets/inputs.ts';
import { secretStorageStatus } from '../../engine/credentials/keychain.ts';
import type { Invocation } from '../invocation.ts';
import { askLine, canAsk } from '../terminal/ask.ts';

/** The value of `--secrets`. */
export function storageNamed(name: string | undefined): SecretStorage | undefined {
  const storage = SECRET_STORAGES.find((one) => one === name);
  if (storage || name === undefined) return storage;
  throw new InputError('usage', `--secrets takes one of ${SECRET_STORAGES.join(', ')}.`, {
    remedy: 'It says where secrets are kept. The secrets themselves come from the environment.',
  });
}

/** The keychain if there is one. If not, the user chooses, or with no terminal is told. */
export async function chooseStorage(
  invocation: Invocation,
  wanted: SecretStorage | undefined,
  answers?: Answers,
): Promise<SecretStorage | undefined> {
  if (wanted === 'file' || wanted === 'ask') return wanted;
  if (answers && Object.keys({ ...(await secretsOf(answers)), ...(await readKeyFiles(answers)) }).length === 0)
    return wanted;
  const { keychain, detail } = await secretStorageStatus({ tryWriting: true });
  if (keychain) return 'keychain';
  if (wanted) throw new InputError('no-keychain', detail, { remedy: 'Use --secrets file, or --secrets ask.' });
  if (!canAsk(invocation) || invocation.yes) {
    const fallback = 'The secrets go to a file that only you can read. With --secrets ask, they are not kept.';
    invocation.output.notice(`${detail} ${fallback}`);
    return 'file';
  }
  invocation.output.notice(detail);
  for (;;) {
    const typed = await askLine(
      invocation,
      'Keep the secrets in a file that only you can read, or ask each time? [file/ask] ',
    );
    if (typed === 'file' || typed === 'ask') return typed;
  }
}
