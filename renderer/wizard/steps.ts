import type { PlatformInfo, Question } from '../../shared/common/platforms.ts';

const STEPS = ['Platform', 'Account', 'Details', 'Checks', 'Review'] as const;
export type Step = (typeof STEPS)[number];

export const fieldOf = ({ variable }: Question): string => `variables.${variable}`;
export const isAboutAccount = ({ section }: Question): boolean => section === 'account';

export function stepsOf(platform: PlatformInfo | undefined): Step[] {
  return STEPS.filter((step) => step !== 'Account' || platform?.questions.some(isAboutAccount));
}

/** The first page that has one of these fields. */
export function stepWith(fields: string[], questions: Question[]): Step {
  return questions.some((one) => isAboutAccount(one) && fields.includes(fieldOf(one))) ? 'Account' : 'Details';
}
