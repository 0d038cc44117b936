import type { Answers } from '../../../shared/common/answers.ts';
import type { PlatformInfo, Question } from '../../../shared/common/platforms.ts';
import { findPlatform } from '../platforms/index.ts';

export function accountQuestions(info: PlatformInfo | undefined): Question[] {
  return info?.questions.filter(({ section }) => section === 'account') ?? [];
}

/** With the user's template: how to sign in, and then the template's own variables. */
export async function questionsFor({
  platform,
  template,
}: Pick<Answers, 'platform' | 'template'>): Promise<Question[]> {
  const { info, templates } = findPlatform(platform) ?? {};
  const own = info?.questions ?? [];
  if (!templates || !template) return own;
  const { templateQuestions } = await import('../templates/questions.ts');
  return [...accountQuestions(info), ...(await templateQuestions(template, templates))];
}
