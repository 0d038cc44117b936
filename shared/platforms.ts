import type { Answers } from './answers.ts';

/** One of a platform's variables, as the wizard asks for it. */
export interface Question {
  variable: string;
  label: string;
  help: string;
  /** Shown in the empty field: what applies when the answer is left out. */
  placeholder: string;
  /** Most people leave it alone, so it starts folded away. */
  advanced: boolean;
}

export interface PlatformInfo {
  id: string;
  title: string;
  summary: string;
  /** A few short facts for the platform's card. */
  highlights: string[];
  kubernetesVersions: string[];
  /** The worker counts on offer. */
  workerChoices: { workers: number; label: string; help: string }[];
  questions: Question[];
  defaults: Omit<Answers, 'name'>;
}
