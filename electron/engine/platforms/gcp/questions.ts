import type { Answers, FieldProblem } from '../../../../shared/common/answers.ts';
import { bySection, type Question } from '../../../../shared/common/platforms.ts';
import type { SiteRange } from '../account.ts';
import { brokenRules, matching, resourceName, type Rule, wholeNumber } from '../cloud/answer-rules.ts';

const keyIs = (form: string): Question['when'] => ({ variable: 'GCP_KEY_FORM', is: [form] });
const machineType = {
  default: 'e2-standard-2',
  choices: [
    { value: 'e2-standard-2', label: 'e2-standard-2', detail: '2 vCPUs, 8 GB' },
    { value: 'e2-standard-4', label: 'e2-standard-4', detail: '4 vCPUs, 16 GB' },
    { value: 'n2-standard-4', label: 'n2-standard-4', detail: '4 vCPUs, 16 GB' },
    { value: 'n2-standard-8', label: 'n2-standard-8', detail: '8 vCPUs, 32 GB' },
  ],
} satisfies Partial<Question>;

export const QUESTIONS = bySection({
  account: [
    {
      variable: 'GCP_KEY_FORM',
      label: 'Service account key',
      help: 'The account needs the Compute Admin and Service Account User roles.',
      kind: 'choice',
      default: 'file',
      choices: [
        { value: 'file', label: 'In a file' },
        { value: 'text', label: 'Pasted here' },
      ],
    },
    {
      variable: 'GOOGLE_APPLICATION_CREDENTIALS',
      label: 'Key file',
      help: 'The JSON file that you download under IAM & Admin, Service Accounts, Keys.',
      kind: 'file',
      when: keyIs('file'),
      required: true,
    },
    {
      variable: 'GCP_B64ENCODED_CREDENTIALS',
      label: 'Key',
      help: 'The contents of the JSON key file, as they are or in base64.',
      kind: 'lines',
      secret: true,
      when: keyIs('text'),
      required: true,
    },
    {
      variable: 'GCP_PROJECT',
      label: 'Project ID',
      help: 'The project that holds the cluster and is billed for it. It needs the Compute Engine API turned on.',
      placeholder: 'The service account’s own project',
    },
  ],
  place: [
    {
      variable: 'GCP_REGION',
      label: 'Region',
      help: 'Control planes are spread over its zones.',
      placeholder: 'europe-west4',
      kind: 'pick',
      required: true,
    },
  ],
  machines: [
    {
      variable: 'IMAGE_ID',
      label: 'Image',
      help: 'An image that holds this Kubernetes version. Build one with Kubernetes’ image-builder, since Google offers none.',
      placeholder: 'projects/PROJECT/global/images/NAME',
      kind: 'pick',
      required: true,
      perVersion: true,
    },
    {
      ...machineType,
      variable: 'GCP_CONTROL_PLANE_MACHINE_TYPE',
      label: 'Control plane machine type',
      help: 'It needs at least 2 vCPUs and 2 GB of memory.',
    },
    {
      ...machineType,
      variable: 'GCP_NODE_MACHINE_TYPE',
      label: 'Worker machine type',
      help: 'The project needs CPU quota for it in this region.',
    },
    {
      variable: 'GCP_BOOT_DISK_GB',
      label: 'Boot disk size (GB)',
      help: 'Each machine has one balanced persistent disk.',
      default: '50',
      advanced: true,
    },
    {
      variable: 'CCM_VERSION',
      label: 'Cloud controller manager version',
      help: 'A release of cloud-provider-gcp. Its major version should be Kubernetes’ minor version: v34 for v1.34.',
      placeholder: 'The one that the provider is tested with',
      advanced: true,
    },
  ],
  network: [
    {
      variable: 'GCP_NETWORK_NAME',
      label: 'VPC network',
      help: 'The machines have no external address, so a network that already exists needs Cloud NAT in this region.',
      placeholder: 'A new one with Cloud NAT, named after the cluster',
    },
  ],
});

const typeName = matching(/^[a-z][a-z\d]*(-[a-z\d]+)+$/, 'Give a machine type such as e2-standard-2.');

export const IMAGE_PATH =
  /^(?:https:\/\/(?:www|compute)\.googleapis\.com\/compute\/v1\/)?(projects\/[a-z\d.:-]+\/)?(global\/images\/(?:family\/)?[a-z][a-z\d-]*)$/;

const RULES: Record<string, Rule> = {
  GCP_PROJECT: matching(
    /^([a-z\d.-]+:)?[a-z][a-z\d-]{4,28}[a-z\d]$/,
    'Give the project’s ID, not its name or number: 6 to 30 lower-case letters, digits and hyphens.',
  ),
  GCP_REGION: matching(/^[a-z]+(-[a-z]+)+\d+$/, 'Give a region such as europe-west4, with no zone letter.'),
  IMAGE_ID: matching(IMAGE_PATH, 'Give the image’s path: projects/PROJECT/global/images/NAME.'),
  GCP_CONTROL_PLANE_MACHINE_TYPE: typeName,
  GCP_NODE_MACHINE_TYPE: typeName,
  GCP_BOOT_DISK_GB: wholeNumber(20, 65_536),
  CCM_VERSION: matching(/^v\d+\.\d+\.\d+$/, 'Give a release such as v35.1.3.'),
  GCP_NETWORK_NAME: resourceName,
};

export function problems(answers: Answers): FieldProblem[] {
  const found = brokenRules(answers, RULES);
  if (/^\d/.test(answers.name)) found.push({ field: 'name', message: 'On Google Cloud a name starts with a letter.' });
  return found;
}

export const networkOf = ({ name, variables }: Answers): string => variables.GCP_NETWORK_NAME ?? name;

/** The provider makes a network in auto mode, whose subnets Google takes from this range. */
export const NEW_SUBNETS: SiteRange[] = [{ what: 'the range of a new network’s subnets', at: '10.128.0.0/9' }];

/** Of a network that is named, only the account can tell. */
export function site({ template, variables }: Answers): SiteRange[] {
  return template || variables.GCP_NETWORK_NAME ? [] : NEW_SUBNETS;
}
