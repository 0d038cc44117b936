import type { Answers, FieldProblem, SecretStorage } from '../../shared/common/answers.ts';
import type { Failure } from '../../shared/common/errors.ts';
import { isHeld } from '../../shared/common/held-secret.ts';
import { withoutLogins } from '../../shared/common/logins.ts';
import type { Question } from '../../shared/common/platforms.ts';
import type { Step } from './steps.ts';

export interface Draft {
  step: Step;
  /** Absent until the wizard is first opened. */
  answers?: Answers;
  /** The platform's questions, or the template's. */
  questions: Question[];
  /** A cloud's counts as they were typed. `answers` has the last of each that could be read. */
  counts?: { controlPlanes?: string; workers?: string };
  /** What was entered for the platforms that were chosen before, by their ids. */
  others?: Record<string, Entered>;
  /** The platforms for which the user has named a Kubernetes version. For the others it follows the image. */
  versionNamedFor?: string[];
  storage?: SecretStorage;
  /** What the provider's dry run refused. Each problem stays at its field until the field is changed. */
  refused: FieldProblem[];
  /** The user went past a blocking check, to read the plan or save the answers. */
  isBlocked?: boolean;
  /** How often the draft was replaced, so that each time starts the form afresh. */
  loads: number;
  loadFailure?: Failure;
}

/** The part of a draft that belongs to one platform. */
type Entered = Pick<Draft, 'answers' | 'questions' | 'counts'>;

/** Chromium writes session storage to disk, so a secret is stored only as its ticket (`isHeld`), never as typed. */
export function withoutTypedSecrets(draft: Draft): Draft {
  const others = Object.entries(draft.others ?? {}).map(([id, entered]) => [id, storable(entered)] as const);
  return { ...draft, ...storable(draft), others: Object.fromEntries(others) };
}

function storable({ answers, questions, counts }: Entered): Entered {
  if (!answers) return { questions };
  const plain = new Set(questions.filter(({ secret }) => !secret).map(({ variable }) => variable));
  const kept = Object.entries(answers.variables).filter(([name, value]) => plain.has(name) || isHeld(value));
  return { answers: { ...withoutLogins(answers), variables: Object.fromEntries(kept) }, questions, counts };
}
