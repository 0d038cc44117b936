import type { PlatformInfo, Question } from '../../shared/common/platforms.ts';

const STEPS = ['Platform', 'Account', 'Hosts', 'Details', 'Checks', 'Review'] as const;
export type Step = (typeof STEPS)[number];

export const fieldOf = ({ variable }: Question): string => `variables.${variable}`;
export const isAboutAccount = ({ section }: Question): boolean => section === 'account';
export const isAboutHosts = ({ section }: Question): boolean => section === 'hosts';
export const isHostsField = (field: string): boolean => /^(hosts|pools)\b/.test(field);

export function stepsOf(platform: PlatformInfo | undefined): Step[] {
  const lacks: Partial<Record<Step, boolean>> = {
    Account: !platform?.questions.some(isAboutAccount),
    Hosts: !platform?.can.hosts,
  };
  return STEPS.filter((step) => !lacks[step]);
}

/** The first page that has one of these fields. */
export function stepWith(fields: string[], questions: Question[]): Step {
  const asked = questions.filter((one) => fields.includes(fieldOf(one)));
  if (asked.some(isAboutAccount)) return 'Account';
  const hasHostsPage = questions.some(isAboutHosts);
  return hasHostsPage && (asked.some(isAboutHosts) || fields.some(isHostsField)) ? 'Hosts' : 'Details';
}
