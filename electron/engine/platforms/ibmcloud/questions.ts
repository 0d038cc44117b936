import type { Answers, FieldProblem } from '../../../../shared/common/answers.ts';
import { bySection, type Honours } from '../../../../shared/common/platforms.ts';
import { brokenRules, matching, resourceName, type Rule, wholeNumber } from '../cloud/answer-rules.ts';
import type { SiteRange } from '../account.ts';
import { siteRange } from '../cloud/site.ts';
import { ACCOUNT_ID_QUESTION, ACCOUNT_RULES, API_KEY_QUESTION, hexId } from '../ibm/account-questions.ts';

const REGIONS = {
  'us-south': 'Dallas',
  'us-east': 'Washington DC',
  'ca-tor': 'Toronto',
  'ca-mon': 'Montreal',
  'br-sao': 'São Paulo',
  'eu-de': 'Frankfurt',
  'eu-gb': 'London',
  'eu-es': 'Madrid',
  'au-syd': 'Sydney',
  'jp-tok': 'Tokyo',
  'jp-osa': 'Osaka',
  'in-che': 'Chennai',
  'in-mum': 'Mumbai',
};

const bootVolume = {
  advanced: true,
  default: '20',
  help: 'At least the size of the image.',
} as const;

export const QUESTIONS = bySection({
  account: [API_KEY_QUESTION],
  place: [
    ACCOUNT_ID_QUESTION,
    {
      variable: 'IBMVPC_REGION',
      label: 'Region',
      help: 'Where the cluster runs.',
      placeholder: 'eu-de',
      choices: Object.entries(REGIONS).map(([value, label]) => ({ value, label, detail: value })),
      required: true,
    },
    {
      variable: 'IBMVPC_ZONE',
      label: 'Zone',
      help: 'All the machines are in this one zone.',
      placeholder: 'The region’s first zone',
    },
    {
      variable: 'IBMVPC_RESOURCEGROUP',
      label: 'Resource group',
      help: 'The ID of the group that holds all that is created.',
      kind: 'pick',
      required: true,
    },
    {
      variable: 'IBMVPC_RESOURCEGROUP_NAME',
      label: 'Resource group’s name',
      help: 'The same group by name. The cluster needs it to make load balancers for Services.',
      placeholder: 'No load balancers for Services',
    },
  ],
  machines: [
    {
      variable: 'IBMVPC_IMAGE_NAME',
      label: 'Custom image',
      help: 'An image in this region that holds this Kubernetes version. Import the Cluster API project’s, or build your own.',
      dependsOn: ['IBMVPC_REGION'],
      perVersion: true,
      kind: 'pick',
      required: true,
    },
    {
      variable: 'IBMVPC_PROFILE',
      label: 'Instance profile',
      help: 'For the control planes, and for each pool that names no other.',
      default: 'bx2-4x16',
      choices: [
        { value: 'bx2-2x8', label: 'bx2-2x8', detail: '2 vCPUs, 8 GiB' },
        { value: 'bx2-4x16', label: 'bx2-4x16', detail: '4 vCPUs, 16 GiB' },
        { value: 'bx2-8x32', label: 'bx2-8x32', detail: '8 vCPUs, 32 GiB' },
      ],
    },
    {
      variable: 'IBMVPC_SSHKEY_NAME',
      label: 'SSH key',
      help: 'The name of a key that is registered in this region.',
      placeholder: 'No SSH access',
      dependsOn: ['IBMVPC_REGION'],
      kind: 'pick',
    },
    { ...bootVolume, variable: 'IBMVPC_CONTROLPLANE_BOOT_VOLUME_SIZEGIB', label: 'Control plane boot volume (GiB)' },
    { ...bootVolume, variable: 'IBMVPC_WORKER_BOOT_VOLUME_SIZEGIB', label: 'Worker boot volume (GiB)' },
  ],
  network: [
    {
      variable: 'IBMVPC_NAME',
      label: 'VPC name',
      help: 'Use a new name. The provider deletes this VPC with the cluster, even one that was there before.',
      placeholder: 'Named after the cluster',
      advanced: true,
    },
  ],
});

export const bootVolumeVariable = (isControlPlane: boolean): string =>
  `IBMVPC_${isControlPlane ? 'CONTROLPLANE' : 'WORKER'}_BOOT_VOLUME_SIZEGIB`;

/**
 * The provider has no tags and no spot. It takes several zones, an existing VPC or rules of the user's only through
 * `spec.network`, and of such a cluster it deletes nothing, not even the load balancer.
 */
export const HONOURS: Honours = {
  pool: { machineType: 'IBMVPC_PROFILE', diskGiB: bootVolumeVariable(false), variables: ['IBMVPC_IMAGE_NAME'] },
};

export const vpcOf = ({ name, variables }: Answers): string => variables.IBMVPC_NAME ?? `${name}-vpc`;

/** The range that IBM Cloud takes a new VPC's address prefixes from. */
const VPC_RANGES = new Map([
  ['us-south', '10.240.0.0/16'],
  ['us-east', '10.241.0.0/16'],
  ['eu-gb', '10.242.0.0/16'],
  ['eu-de', '10.243.0.0/16'],
  ['jp-tok', '10.244.0.0/16'],
  ['au-syd', '10.245.0.0/16'],
  ['jp-osa', '10.248.0.0/16'],
  ['ca-tor', '10.249.0.0/16'],
  ['br-sao', '10.250.0.0/16'],
]);

export function site({ template, variables }: Answers): SiteRange[] {
  return template ? [] : siteRange('the VPC’s range', VPC_RANGES.get(variables.IBMVPC_REGION ?? ''));
}

export const REGION = /^[a-z]{2}-[a-z]+$/;

const RULES: Record<string, Rule> = {
  ...ACCOUNT_RULES,
  IBMVPC_REGION: matching(REGION, 'Give a region such as eu-de, with no zone number.'),
  IBMVPC_RESOURCEGROUP: hexId('resource group'),
  IBMVPC_IMAGE_NAME: resourceName,
  IBMVPC_PROFILE: matching(/^[a-z][a-z\d]*-\d+x\d[a-z\d]*$/, 'Give a profile such as bx2-4x16.'),
  IBMVPC_SSHKEY_NAME: resourceName,
  IBMVPC_CONTROLPLANE_BOOT_VOLUME_SIZEGIB: wholeNumber(10, 250),
  IBMVPC_WORKER_BOOT_VOLUME_SIZEGIB: wholeNumber(10, 250),
  IBMVPC_NAME: resourceName,
};

export function problems(answers: Answers): FieldProblem[] {
  const region = answers.variables.IBMVPC_REGION;
  const inRegion: Rule = (zone) =>
    !region || /^(.*)-\d$/.exec(zone)?.[1] === region ? undefined : `Give a zone of ${region}, such as ${region}-1.`;
  const found = brokenRules(answers, { ...RULES, IBMVPC_ZONE: inRegion });
  if (/^\d/.test(answers.name)) found.push({ field: 'name', message: 'On IBM Cloud a name starts with a letter.' });
  return found;
}
