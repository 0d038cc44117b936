import type { Answers, FieldProblem, SecretStorage } from '../../shared/answers.ts';
import type { Failure } from '../../shared/errors.ts';
import { isHeld } from '../../shared/held-secret.ts';
import type { Question } from '../../shared/platforms.ts';
import type { Step } from './steps.ts';

export interface Draft {
  step: Step;
  /** Absent until the wizard is first opened. */
  answers?: Answers;
  /** The platform's, or the template's. */
  questions: Question[];
  storage?: SecretStorage;
  /** What the provider's dry run refused. Each stays at its field until that is changed. */
  refused: FieldProblem[];
  /** The user went past a blocking check, to read the plan or save the answers. */
  isBlocked?: boolean;
  /** Counts the files loaded, so that each starts the form afresh. */
  loads: number;
  loadFailure?: Failure;
}

/** Chromium writes session storage to disk, so that gets only the tickets for secrets. */
export function withoutTypedSecrets(draft: Draft): Draft {
  const { answers, questions } = draft;
  if (!answers) return draft;
  const plain = new Set(questions.filter(({ secret }) => !secret).map(({ variable }) => variable));
  const kept = Object.entries(answers.variables).filter(([name, value]) => plain.has(name) || isHeld(value));
  return { ...draft, answers: { ...answers, variables: Object.fromEntries(kept) } };
}
