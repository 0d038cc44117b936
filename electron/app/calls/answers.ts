import { readDraft } from '../../answers/answers-file.ts';
import { answersFileOf } from '../../answers/preview.ts';
import { resolveDraft } from '../../answers/resolve.ts';
import * as engine from '../../clusters/engine.ts';
import type { CallHandlers } from '../dispatch.ts';
import type { FileDialogs } from '../file-dialogs.ts';
import { saveText } from '../save-files.ts';
import type { PageAnswers } from './page-answers.ts';
import type { PickedFiles } from '../picked-files.ts';

const ANSWERS_FILES = { name: 'Answers files', extensions: ['yaml', 'yml'] };

export function answersCallHandlers(
  dialogs: FileDialogs,
  picked: PickedFiles,
  page: PageAnswers,
): Pick<CallHandlers, Extract<keyof CallHandlers, `answers.${string}`>> {
  return {
    'answers.questions': (answers) => page.questions(answers),
    'answers.hold': (answers) => page.hold(answers),
    'answers.validate': async (answers) => engine.validateAnswers(await page.accept(answers)),
    'answers.check': async (answers) => engine.checkMachine(await page.accept(answers)),
    'answers.preview': async (answers) => engine.previewAnswers(await page.accept(answers)),
    'answers.save': async (answers) => {
      const text = await answersFileOf(await page.accept(answers));
      const fileName = `${answers.name.replaceAll(/[^\w-]/g, '-')}.yaml`;
      return dialogs.save('Save answers', fileName, (path) => saveText(path, text));
    },
    'answers.load': async () => {
      const path = await dialogs.open('Load answers', ANSWERS_FILES);
      if (path === undefined) return undefined;
      const answers = await resolveDraft(await readDraft(path), process.env, { lenient: true });
      if (answers.template) picked.addPath(answers.template);
      const questions = await page.questions(answers);
      return { answers: { ...answers, variables: page.offerVariables(answers.variables, questions) }, questions };
    },
  };
}
