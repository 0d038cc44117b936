// The keychain's secrets for a cluster that does not exist yet. They are only ever offered to the same account.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { type Answers, nameProblem } from '../../../shared/common/answers.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { accountQuestions, type Question, withDefaults } from '../../../shared/common/platforms.ts';
import { withoutBlanks } from '../answers/problems.ts';
import { platformNamed } from '../platforms/index.ts';
import { makePrivateFolder, namesIn } from '../../../shared/node/storage/files.ts';
import { clustersFolder, homeFolder } from '../paths/folders.ts';
import { openVault, readVault, removeVault, type Secrets, writeVault } from './vault.ts';

/** In a cluster's state folder. */
export const SECRETS_FILE = 'secrets.json';

const accountsFolder = (): string => join(homeFolder(), 'accounts');
const accountFile = (answers: Answers): string => join(accountsFolder(), `${accountId(answers)}.json`);

const signInQuestions = ({ platform }: Answers): Question[] => accountQuestions(platformNamed(platform).info);

function accountSecrets(answers: Answers, variables: Secrets): Secrets {
  const names = signInQuestions(answers).flatMap(({ secret, variable }) => (secret ? variable : []));
  return Object.fromEntries(Object.entries(variables).filter(([name]) => names.includes(name)));
}

/** The same for all answers that sign in at the same place as the same user. A renewed certificate changes nothing. */
export function accountId(answers: Answers): string {
  const { variables } = withDefaults(withoutBlanks(answers), platformNamed(answers.platform).info);
  const identity = signInQuestions(answers)
    .filter(({ secret, kind, variable }) => !secret && kind !== 'approval' && variable in variables)
    .map(({ variable }) => `${variable}=${variables[variable]}`);
  return createHash('sha256')
    .update(JSON.stringify([answers.platform, ...identity.toSorted()]))
    .digest('hex');
}

/** Keeps the account's secrets in the keychain until `forgetAccount`. Returns their names. */
export async function rememberAccount(answers: Answers): Promise<string[]> {
  const secrets = accountSecrets(answers, withoutBlanks(answers).variables);
  if (Object.keys(secrets).length === 0) {
    throw new InputError('no-secrets', 'These answers sign in without a secret of their own.', {
      remedy: 'There is nothing to keep.',
    });
  }
  await makePrivateFolder(accountsFolder());
  const label = `${answers.platform} account`;
  await writeVault(accountFile(answers), { secrets, account: accountId(answers), label }, 'keychain');
  return Object.keys(secrets);
}

/** Returns the names of the secrets that were there. */
export async function forgetAccount(answers: Answers): Promise<string[]> {
  const vault = await readVault(accountFile(answers)).catch(() => undefined);
  await removeVault(accountFile(answers));
  return vault?.variables ?? [];
}

/** Whether an answer that is no secret names the account. If not, another cluster's key may bill someone else. */
function namesItsOwner(answers: Answers): boolean {
  return signInQuestions(answers).some(
    ({ secret, kind, advanced, variable }) => !secret && !kind && !advanced && answers.variables[variable],
  );
}

/** What `rememberAccount` kept, or else what the keychain holds for another cluster in the account. */
export async function recallAccount(answers: Answers): Promise<Secrets> {
  const account = accountId(answers);
  const lenders = namesItsOwner(answers) ? await namesIn(clustersFolder()) : [];
  const ofClusters = lenders
    .filter((name) => !nameProblem(name))
    .map((name) => join(clustersFolder(), name, SECRETS_FILE));
  for (const path of [accountFile(answers), ...ofClusters]) {
    const vault = await readVault(path).catch(() => undefined);
    if (vault?.sealed && vault.account === account)
      return accountSecrets(answers, (await openVault(vault).catch(() => undefined))?.secrets ?? {});
  }
  return {};
}
