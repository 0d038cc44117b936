import type { Answers } from '../../shared/answers.ts';
import { resolveDraft, type ResolveOptions } from '../answers/resolve.ts';
import { forgetAccount, rememberAccount } from '../credentials/accounts.ts';
import { secretAsker } from './ask-secret.ts';
import { type AnswerOptions, draftOf, notice } from './given-answers.ts';
import type { Invocation } from './invocation.ts';

async function accountOf(options: AnswerOptions, how: ResolveOptions): Promise<Answers> {
  return resolveDraft(await draftOf('account', options), process.env, { ...how, accountOnly: true, keychain: false });
}

export async function save(invocation: Invocation, options: AnswerOptions): Promise<void> {
  const { output } = invocation;
  const answers = await accountOf(options, { ask: secretAsker(invocation), notice: (text) => notice(output, text) });
  const saved = await rememberAccount(answers);
  output.succeed({ saved }, `The keychain now has ${saved.join(', ')} for this ${answers.platform} account.`);
}

export async function forget({ output }: Invocation, options: AnswerOptions): Promise<void> {
  const forgotten = await forgetAccount(await accountOf(options, { lenient: true }));
  const text = forgotten.length > 0 ? `Removed ${forgotten.join(', ')}.` : 'Nothing is saved for this account.';
  output.succeed({ forgotten }, text);
}
