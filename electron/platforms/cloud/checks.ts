import type { Answers } from '../../../shared/answers.ts';
import type { CheckResult } from '../../../shared/checks.ts';
import { toFailure } from '../../../shared/errors.ts';
import { callAccount, testConnection } from '../../answers/account.ts';
import { redactDeep } from '../../answers/redact.ts';
import type { Cloud } from './cloud.ts';

const LIMIT_S = 60;

function failed(error: unknown): Pick<CheckResult, 'detail' | 'fix' | 'field'> {
  const { message, remedy, problems } = toFailure(error);
  return { detail: message, fix: remedy, ...(problems?.[0] && { field: problems[0].field }) };
}

async function signIn(cloud: Cloud, answers: Answers, signal: AbortSignal): Promise<CheckResult> {
  const base = { id: 'account', title: `${cloud.info.title} account` };
  try {
    const result = await testConnection(answers, signal);
    if (result.status === 'connected') return { ...base, status: 'pass', detail: result.identity };
    const { variable, value, subject, issuer, expires } = result;
    return {
      ...base,
      status: 'block',
      detail: `The server's certificate, for ${subject}, is not trusted. Its thumbprint is ${value}.`,
      fix: `If that is the right one, approve it, or set ${variable} to it.`,
      field: `variables.${variable}`,
      approval: { variable, value, subject, issuer, expires },
    };
  } catch (error) {
    return { ...base, status: 'block', ...failed(error) };
  }
}

/** Signs in, and then asks the account for what the provider assumes. */
export async function cloudChecks(cloud: Cloud, answers: Answers): Promise<CheckResult[]> {
  const { signal } = new AbortController();
  const signedIn = await signIn(cloud, answers, signal);
  if (signedIn.status !== 'pass') return [signedIn];
  const contents = await callAccount(answers, signal, LIMIT_S, async (account, filled, limited, redact) =>
    ((await account.checks?.(filled, limited)) ?? []).map((check) => {
      const { detail, fix, command } = check;
      return { ...check, ...redactDeep({ detail, ...(fix && { fix }), ...(command && { command }) }, redact) };
    }),
  ).catch((error: unknown): CheckResult[] => [
    // Credentials that may not look around can still be enough to build with.
    { id: 'account-contents', title: 'What the account holds', status: 'warn', ...failed(error) },
  ]);
  return [signedIn, ...contents];
}
