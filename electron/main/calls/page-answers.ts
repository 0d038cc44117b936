import type { Answers } from '../../../shared/common/answers.ts';
import { nodeFilesOf } from '../../../shared/common/node-files.ts';
import type { Question } from '../../../shared/common/platforms.ts';
import { questionsFor } from '../../engine/answers/questions.ts';
import { HeldSecrets } from './held-secrets.ts';
import type { PickedFiles } from '../picked-files.ts';

type Variables = Record<string, string>;

/** Answers on their way to and from the page, which has tickets for secrets and may name only known paths. */
export class PageAnswers {
  readonly #held = new HeldSecrets();
  readonly #picked: PickedFiles;

  constructor(picked: PickedFiles) {
    this.#picked = picked;
  }

  questions(answers: Answers): Promise<Question[]> {
    if (answers.template !== undefined) this.#picked.check('path', answers.template);
    return questionsFor(answers);
  }

  async accept(answers: Answers): Promise<Answers> {
    for (const { path } of nodeFilesOf(answers)) if (path) this.#picked.check('path', path);
    return { ...answers, variables: this.acceptVariables(answers.variables, await this.questions(answers)) };
  }

  acceptVariables(variables: Variables, questions: Question[]): Variables {
    for (const path of pathsIn(variables, questions)) this.#picked.check('path', path);
    return this.#held.reveal(variables, questions);
  }

  /** For what the main process has read itself, so its paths become known. */
  offerVariables(variables: Variables, questions: Question[]): Variables {
    for (const path of pathsIn(variables, questions)) this.#picked.add('path', path);
    return this.#held.hide(variables, questions);
  }

  offer(answers: Answers, questions: Question[]): Answers {
    for (const { path } of nodeFilesOf(answers)) this.#picked.add('path', path);
    return { ...answers, variables: this.offerVariables(answers.variables, questions) };
  }

  async hold(answers: Answers): Promise<Variables> {
    return this.#held.hide(answers.variables, await this.questions(answers));
  }
}

function pathsIn(variables: Variables, questions: Question[]): string[] {
  return questions.flatMap(
    ({ kind, variable }) => ((kind === 'file' || kind === 'folder') && variables[variable]) || [],
  );
}
