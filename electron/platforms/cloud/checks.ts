import type { Answers } from '../../../shared/answers.ts';
import type { CheckResult } from '../../../shared/checks.ts';
import { toFailure } from '../../../shared/errors.ts';
import type { Cloud } from './cloud.ts';

const LIMIT_MS = 30_000;

/** Signs in, and then asks the account for what the provider assumes. */
export async function cloudChecks(cloud: Cloud, answers: Answers): Promise<CheckResult[]> {
  const base = { id: 'account', title: `${cloud.info.title} account` };
  const signal = AbortSignal.timeout(LIMIT_MS);
  try {
    const account = await cloud.account();
    const result = await account.test(answers, signal);
    if (result.status === 'connected') {
      return [
        { ...base, status: 'pass', detail: result.identity },
        ...((await account.checks?.(answers, signal)) ?? []),
      ];
    }
    const detail = `The server's certificate, for ${result.subject}, is not trusted. Its thumbprint is ${result.value}.`;
    const fix = `If that is the right one, approve it, or set ${result.variable} to it.`;
    return [{ ...base, status: 'block', detail, fix, field: `variables.${result.variable}` }];
  } catch (error) {
    const { message, remedy } = toFailure(error);
    return [{ ...base, status: 'block', detail: message, fix: remedy }];
  }
}
