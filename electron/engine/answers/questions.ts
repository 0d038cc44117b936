import type { Answers } from '../../../shared/common/answers.ts';
import { accountQuestions, type Question } from '../../../shared/common/platforms.ts';
import { addonQuestions } from '../platforms/cloud/addon-questions.ts';
import { findPlatform } from '../platforms/index.ts';

/** With the user's template: how to sign in, the template's own variables, and which add-ons to keep. */
export async function questionsFor(answers: Pick<Answers, 'platform' | 'template'>): Promise<Question[]> {
  const platform = findPlatform(answers.platform);
  if (!platform?.templates || !answers.template) return platform?.info.questions ?? [];
  // Most commands that need the questions read no template, so they do not load the code for one.
  const { templateQuestions } = await import('../platforms/cloud/manifests.ts');
  const own = await templateQuestions(platform, answers.template);
  const ours = addonQuestions(platform.info).filter(({ variable }) => !own.some((one) => one.variable === variable));
  return [...accountQuestions(platform.info), ...own, ...ours];
}
