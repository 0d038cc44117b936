import { resolveDraft } from '../../engine/answers/resolve.ts';
import { forgetAccount, rememberAccount } from '../../engine/credentials/accounts.ts';
import type { Invocation } from '../invocation.ts';
import { type AnswerOptions, draftOf, resolveAloud } from './given-answers.ts';

const ACCOUNT = { accountOnly: true, recall: undefined };

export async function save(invocation: Invocation, options: AnswerOptions): Promise<void> {
  const answers = await resolveAloud(invocation, await draftOf('account', options), ACCOUNT);
  const saved = await rememberAccount(answers);
  invocation.output.succeed(
    { saved },
    `The keychain now has ${saved.join(', ')} for this ${answers.platform} account.`,
  );
}

export async function forget({ output }: Invocation, options: AnswerOptions): Promise<void> {
  const forgotten = await forgetAccount(
    await resolveDraft(await draftOf('account', options), process.env, { ...ACCOUNT, lenient: true }),
  );
  const text = forgotten.length > 0 ? `Removed ${forgotten.join(', ')}.` : 'Nothing is saved for this account.';
  output.succeed({ forgotten }, text);
}
