import type { Answers } from '../../../shared/common/answers.ts';
import { accountQuestions, type Question } from '../../../shared/common/platforms.ts';
import { findPlatform } from '../platforms/index.ts';

/** With the user's template: how to sign in, and then the template's own variables. */
export async function questionsFor(answers: Pick<Answers, 'platform' | 'template'>): Promise<Question[]> {
  const platform = findPlatform(answers.platform);
  if (!platform?.templates || !answers.template) return platform?.info.questions ?? [];
  // Most commands that need the questions read no template, so they do not load the code for one.
  const { templateQuestions } = await import('../platforms/cloud/manifests.ts');
  return [...accountQuestions(platform.info), ...(await templateQuestions(platform, answers.template))];
}
