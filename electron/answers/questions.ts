import type { Answers } from '../../shared/answers.ts';
import type { Question } from '../../shared/platforms.ts';
import { findPlatform } from '../platforms/index.ts';

/** With the user's template: how to sign in, and then the template's own variables. */
export async function questionsFor({
  platform,
  template,
}: Pick<Answers, 'platform' | 'template'>): Promise<Question[]> {
  const { info, cloud } = findPlatform(platform) ?? {};
  const own = info?.questions ?? [];
  if (!cloud || !template) return own;
  const account = own.filter(({ section }) => section === 'account');
  const { templateQuestions } = await import('../templates/questions.ts');
  const asked = await templateQuestions(template, cloud);
  return [...account, ...asked.filter(({ variable }) => !account.some((one) => one.variable === variable))];
}
