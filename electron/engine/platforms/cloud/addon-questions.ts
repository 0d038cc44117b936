import type { PlatformInfo, Question } from '../../../../shared/common/platforms.ts';

/** The platform's questions that choose an add-on. A template's variable of such a name means something else. */
export const ADDON_VARIABLES = ['POD_NETWORK', 'CLUSTER_STORAGE'];

const CLOUD_CONTROLLER: Question = {
  variable: 'CLOUD_CONTROLLER',
  label: 'Cloud controller manager',
  help: 'It ties each node to its machine. Slipway leaves its own out if the template brings one.',
  placeholder: '',
  kind: 'choice',
  choices: [
    { value: 'default', label: 'Slipway’s' },
    { value: 'none', label: 'None', detail: 'The create waits until you install your own.' },
  ],
  default: 'default',
  section: 'machines',
  advanced: true,
};

/** Asked beside the variables of the user's own template. An added provider has no add-ons of ours. */
export function addonQuestions({ questions }: PlatformInfo): Question[] {
  const own = questions.filter(({ variable, section }) => ADDON_VARIABLES.includes(variable) && section !== 'template');
  return own.length > 0 ? [...own, CLOUD_CONTROLLER] : [];
}
