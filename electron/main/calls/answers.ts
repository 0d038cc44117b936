import type { Answers } from '../../../shared/common/answers.ts';
import { parsePatch, readDraft } from '../../engine/answers/answers-file.ts';
import { answersFileOf, previewAnswers } from '../../engine/answers/preview.ts';
import { withoutBlanks } from '../../engine/answers/problems.ts';
import { resolveDraft } from '../../engine/answers/resolve.ts';
import { settleAnswers, settleProblems } from '../../engine/answers/settle.ts';
import { namesVersion, withImageVersion } from '../../engine/answers/version.ts';
import { recallAccount } from '../../engine/credentials/accounts.ts';
import { checkMachine } from '../../engine/clusters/checks.ts';
import { validateAnswers } from '../../engine/clusters/operations/create.ts';
import type { CallHandlers, Parts } from '../dispatch.ts';
import { saveText } from '../save-files.ts';
import type { PageAnswers } from './page-answers.ts';

const ANSWERS_FILES = { name: 'Answers files', extensions: ['yaml', 'yml'] };
const REVIEW_LIMIT_MS = 5000;

/** As a create would settle them. The review also opens when the account does not answer. */
function reviewed(given: Answers): Promise<Answers> {
  const answers = withoutBlanks(given);
  return settleAnswers(answers, { signal: AbortSignal.timeout(REVIEW_LIMIT_MS) }).catch(() => settleAnswers(answers));
}

export function answersCallHandlers(
  { dialogs, picked }: Parts,
  page: PageAnswers,
): Pick<CallHandlers, Extract<keyof CallHandlers, `answers.${string}`>> {
  return {
    'answers.questions': (answers) => page.questions(answers),
    'answers.hold': (answers) => page.hold(answers),
    'answers.validate': async (given) => {
      const answers = await page.accept(given);
      const problems = await validateAnswers(answers);
      return problems.length > 0 ? problems : settleProblems(withoutBlanks(answers));
    },
    'answers.version': async (answers) => {
      const chosen = await withImageVersion(withoutBlanks(await page.accept(answers)), new AbortController().signal);
      return chosen.answers.kubernetesVersion;
    },
    'answers.parsePatch': ({ text }) => parsePatch(text),
    'answers.check': async (answers) => checkMachine(await page.accept(answers)),
    'answers.preview': async (answers) => previewAnswers(await reviewed(await page.accept(answers))),
    'answers.save': async (answers) => {
      const accepted = await page.accept(answers);
      // Unfinished answers are saved as they are.
      const text = await answersFileOf(await settleAnswers(withoutBlanks(accepted)).catch(() => accepted));
      const fileName = `${answers.name.replaceAll(/[^\w-]/g, '-')}.yaml`;
      return dialogs.save('Save answers', fileName, (path) => saveText(path, text));
    },
    'answers.load': async () => {
      const path = await dialogs.open('Load answers', ANSWERS_FILES);
      if (path === undefined) return undefined;
      const draft = await readDraft(path);
      const answers = await resolveDraft(draft, process.env, { lenient: true, recall: recallAccount });
      if (answers.template) picked.add('path', answers.template);
      const questions = await page.questions(answers);
      return { answers: page.offer(answers, questions), questions, namesVersion: await namesVersion(draft) };
    },
  };
}
