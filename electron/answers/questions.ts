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
  return own.filter(({ section }) => section === 'account');
}
