import { isIPv4 } from 'node:net';
import type { Answers, FieldProblem } from '../../../../shared/common/answers.ts';
import { bySection, type Choice, type Honours, type WrittenQuestion } from '../../../../shared/common/platforms.ts';
import { brokenRules, matching, type Rule, wholeNumber } from '../cloud/answer-rules.ts';
import type { SiteRange } from '../account.ts';
import { siteRange } from '../cloud/site.ts';
import { ACCOUNT_ID_QUESTION, ACCOUNT_RULES, API_KEY_QUESTION } from '../ibm/account-questions.ts';

const ROLES = { CONTROL_PLANE: 'Control plane', COMPUTE: 'Worker' };
export type Role = keyof typeof ROLES;

const choices = (...values: string[]): Choice[] => values.map((value) => ({ value, label: value }));

function sizeQuestions([role, who]: [string, string]): WrittenQuestion[] {
  return [
    {
      variable: `IBMPOWERVS_${role}_PROCESSORS`,
      label: `${who} cores`,
      help: 'In steps of 0.25, or whole cores when they are dedicated.',
      default: '0.25',
    },
    { variable: `IBMPOWERVS_${role}_MEMORY`, label: `${who} memory (GiB)`, help: 'At least 2.', default: '4' },
    {
      variable: `IBMPOWERVS_${role}_PROCTYPE`,
      label: `${who} core type`,
      help: 'Shared cores may borrow idle capacity, and capped ones may not.',
      kind: 'choice',
      default: 'Shared',
      choices: choices('Shared', 'Capped', 'Dedicated'),
      advanced: true,
    },
    {
      variable: `IBMPOWERVS_${role}_SYSTYPE`,
      label: `${who} machine type`,
      help: 'Not every data center has each type.',
      kind: 'choice',
      default: 's922',
      choices: choices('s922', 's1022', 'e980', 'e1050', 'e1080'),
      advanced: true,
    },
  ];
}

export const QUESTIONS = bySection({
  account: [API_KEY_QUESTION],
  place: [
    ACCOUNT_ID_QUESTION,
    {
      variable: 'IBMPOWERVS_SERVICE_INSTANCE_ID',
      label: 'Workspace',
      help: 'The GUID of the Power Virtual Server workspace that holds the machines.',
      kind: 'pick',
      required: true,
    },
    {
      variable: 'IBMPOWERVS_ZONE',
      label: 'Data center',
      help: 'The one that the workspace is in.',
      placeholder: 'osa21',
      kind: 'pick',
      dependsOn: ['IBMPOWERVS_SERVICE_INSTANCE_ID'],
      required: true,
    },
    {
      variable: 'IBMPOWERVS_REGION',
      label: 'Region',
      help: 'The data center’s region, such as osa for osa21.',
      placeholder: 'Worked out from the data center',
      advanced: true,
    },
  ],
  machines: [
    {
      variable: 'IBMPOWERVS_IMAGE_NAME',
      label: 'Boot image',
      help: 'The name of an image in the workspace that holds this Kubernetes version.',
      perVersion: true,
      required: true,
    },
    {
      variable: 'IBMPOWERVS_SSHKEY_NAME',
      label: 'SSH key',
      help: 'The name of a key under SSH keys in Power Virtual Server.',
      placeholder: 'No SSH access',
    },
    ...Object.entries(ROLES).flatMap(sizeQuestions),
  ],
  network: [
    {
      variable: 'IBMPOWERVS_NETWORK_NAME',
      label: 'Public network',
      help: 'The name of a public subnet in the workspace, with a free address for each machine and one to spare.',
      required: true,
    },
    {
      variable: 'IBMPOWERVS_VIP',
      label: 'API server’s internal address',
      help: 'Reserve a port on that network, with `capibmadm powervs port create`, and give its IP address.',
      placeholder: '192.168.167.6',
      required: true,
    },
    {
      variable: 'IBMPOWERVS_VIP_EXTERNAL',
      label: 'API server’s external address',
      help: 'The same port’s external IP address.',
      required: true,
    },
    {
      variable: 'IBMPOWERVS_VIP_CIDR',
      label: 'Network prefix length',
      help: 'The number after the slash in that network’s CIDR.',
      default: '29',
    },
    {
      variable: 'POD_CIDR',
      label: 'Pod network',
      help: 'It must not overlap the public network, which lies in 192.168.0.0/16.',
      default: '10.244.0.0/16',
      advanced: true,
    },
  ],
});

/** A workspace is in one data center, and a boot volume has its image's size. The provider has no tags and no spot. */
export const HONOURS: Honours = {
  pool: {
    machineType: 'IBMPOWERVS_COMPUTE_SYSTYPE',
    variables: [
      'IBMPOWERVS_COMPUTE_PROCESSORS',
      'IBMPOWERVS_COMPUTE_MEMORY',
      'IBMPOWERVS_COMPUTE_PROCTYPE',
      'IBMPOWERVS_IMAGE_NAME',
    ],
  },
};

const address: Rule = (value) => (isIPv4(value) ? undefined : 'Give one IPv4 address, with no port or prefix length.');

function sizeRules(role: string, { variables }: Answers): [string, Rule][] {
  const cores =
    variables[`IBMPOWERVS_${role}_PROCTYPE`] === 'Dedicated'
      ? matching(/^[1-9]\d{0,2}$/, 'Dedicated cores come whole. Give 1 or more.')
      : matching(
          /^(0|[1-9]\d{0,2})\.(25|50?|75)$|^[1-9]\d{0,2}(\.00?)?$/,
          'Give a multiple of 0.25, such as 0.5 or 2.',
        );
  return [
    [`IBMPOWERVS_${role}_PROCESSORS`, cores],
    [`IBMPOWERVS_${role}_MEMORY`, wholeNumber(2, 65_536)],
  ];
}

export function problems(answers: Answers): FieldProblem[] {
  return brokenRules(answers, {
    ...ACCOUNT_RULES,
    IBMPOWERVS_SERVICE_INSTANCE_ID: matching(
      /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/,
      'Give the workspace’s GUID, not its name or CRN.',
    ),
    IBMPOWERVS_ZONE: matching(/^[a-z]+(-[a-z]+)?-?\d*$/, 'Give a data center such as osa21 or eu-de-1.'),
    IBMPOWERVS_REGION: matching(/^[a-z]+(-[a-z]+)?$/, 'Give a region such as osa or eu-de.'),
    IBMPOWERVS_VIP: address,
    IBMPOWERVS_VIP_EXTERNAL: address,
    IBMPOWERVS_VIP_CIDR: wholeNumber(8, 32),
    ...Object.fromEntries(Object.keys(ROLES).flatMap((role) => sizeRules(role, answers))),
  });
}

export function site({ variables: { IBMPOWERVS_VIP: vip, IBMPOWERVS_VIP_CIDR: prefix } }: Answers): SiteRange[] {
  return siteRange('the machines’ network', vip && `${vip}/${prefix}`);
}

/** The provider's own rule: a zone is its region and a number. */
export const regionOfZone = (zone: string): string => zone.replace(/-?\d+$/, '');
