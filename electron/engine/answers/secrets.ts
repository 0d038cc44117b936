import type { Answers } from '../../../shared/common/answers.ts';
import { withoutLogins } from '../../../shared/common/logins.ts';
import { findPlatform } from '../platforms/index.ts';
import { questionsFor } from './questions.ts';

/** As in a proxy's address, which no question marks as secret. */
export function passwordInUrl(text: string): string | undefined {
  return /:\/\/[^\s/:@]*:([^\s/]+)@/.exec(text)?.[1];
}

/** A variable that no question describes counts as secret, and so do all of a template that cannot be read. */
async function secretTest(answers: Answers): Promise<(variable: string) => boolean> {
  const own = findPlatform(answers.platform)?.info.questions ?? [];
  const questions = [...own, ...(await questionsFor(answers).catch(() => []))];
  return (variable) => {
    if (passwordInUrl(answers.variables[variable] ?? '')) return true;
    const about = questions.filter((one) => one.variable === variable);
    return about.length === 0 || about.some(({ secret }) => secret);
  };
}

export async function secretsOf(answers: Answers): Promise<Record<string, string>> {
  const isSecret = await secretTest(answers);
  return Object.fromEntries(Object.entries(answers.variables).filter(([name, value]) => value && isSecret(name)));
}

export async function withoutSecrets(answers: Answers): Promise<Answers> {
  const isSecret = await secretTest(answers);
  const variables = Object.fromEntries(
    Object.entries(answers.variables).filter(([name, value]) => !value || !isSecret(name)),
  );
  return { ...withoutLogins(answers), variables };
}
