import { type Answers, type FieldProblem, problemsIn } from '../../../../shared/common/answers.ts';
import { bySection, type Honours, type Question } from '../../../../shared/common/platforms.ts';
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
      label: 'Sign in with',
      help: 'Whoever signs in needs the Compute Admin and Service Account User roles.',
      kind: 'choice',
      default: 'file',
      choices: [
        { value: 'gcloud', label: 'gcloud login', detail: 'From gcloud auth application-default login' },
        { value: 'file', label: 'A key file' },
        { value: 'text', label: 'A pasted key' },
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
      placeholder: 'The key’s own project. A login needs one.',
    },
  ],
  place: [
    {
      variable: 'GCP_REGION',
      label: 'Region',
      help: 'The machines are spread over its zones.',
      placeholder: 'europe-west4',
      kind: 'pick',
      required: true,
    },
    {
      variable: 'GCP_CONTROL_PLANE_ZONES',
      label: 'Control plane zones',
      help: 'Zones of that region, with commas between them. Each must offer the control planes’ machine type.',
      placeholder: 'Every zone of the region',
      advanced: true,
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
      variable: 'GCP_CONTROL_PLANE_SERVICE_ACCOUNT',
      label: 'Control plane service account',
      help: 'The cloud controller manager and the disk driver act as it. The checks name any role that it lacks.',
      placeholder: 'Compute Engine’s default account',
      kind: 'pick',
    },
    {
      variable: 'GCP_NODE_SERVICE_ACCOUNT',
      label: 'Worker service account',
      help: 'Every pod on a worker can act as it.',
      placeholder: 'No rights in Google Cloud',
      kind: 'pick',
      advanced: true,
    },
    {
      variable: 'GCP_BOOT_DISK_GB',
      label: 'Boot disk size (GB)',
      help: 'Each machine has one balanced disk.',
      default: '50',
      advanced: true,
    },
    {
      variable: 'CCM_VERSION',
      label: 'Cloud controller manager version',
      help: 'A release of cloud-provider-gcp. Its major version should be Kubernetes’ minor version: v34 for v1.34.',
      placeholder: 'The release for this version of Kubernetes',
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
    {
      variable: 'GCP_SUBNET_NAME',
      label: 'Subnet',
      help: 'One that the network already has in this region. A network in custom mode needs it.',
      placeholder: 'The network’s automatic subnet',
      advanced: true,
    },
    {
      variable: 'GCP_NETWORK_PROJECT',
      label: 'Shared VPC host project',
      help: 'The ID of the project that holds the network. Its firewall rules must let the cluster’s traffic in.',
      placeholder: 'The network is in the cluster’s project',
      advanced: true,
    },
  ],
});

/** The load balancer is a proxy that hides each client's address, so no firewall rule could honour `apiAllowedRanges`. */
export const HONOURS: Honours = {
  keys: ['tags'],
  pool: {
    machineType: 'GCP_NODE_MACHINE_TYPE',
    diskGiB: 'GCP_BOOT_DISK_GB',
    zones: {},
    spot: true,
    variables: ['IMAGE_ID', 'GCP_NODE_SERVICE_ACCOUNT', 'GCP_SUBNET_NAME'],
  },
};

export const zonesIn = (list = ''): string[] => list.split(',').flatMap((zone) => zone.trim() || []);

const typeName = matching(/^[a-z][a-z\d]*(-[a-z\d]+)+$/, 'Give a machine type such as e2-standard-2.');

export const IMAGE_PATH =
  /^(?:https:\/\/(?:www|compute)\.googleapis\.com\/compute\/v1\/)?(projects\/[a-z\d.:-]+\/)?(global\/images\/(?:family\/)?[a-z][a-z\d-]*)$/;

const projectId = matching(
  /^([a-z\d.-]+:)?[a-z][a-z\d-]{4,28}[a-z\d]$/,
  'Give the project’s ID, not its name or number: 6 to 30 lower-case letters, digits and hyphens.',
);
const serviceAccount = matching(
  /^[a-z\d][a-z\d.-]*@[a-z\d.-]+\.gserviceaccount\.com$/,
  'Give the service account’s address, such as NAME@PROJECT.iam.gserviceaccount.com.',
);
const REGION = /^[a-z]+(-[a-z]+)+\d+$/;
const MAX_NAME_LENGTH = 63;

const RULES: Record<string, Rule> = {
  GCP_PROJECT: projectId,
  GCP_REGION: matching(REGION, 'Give a region such as europe-west4, with no zone letter.'),
  IMAGE_ID: matching(IMAGE_PATH, 'Give the image’s path: projects/PROJECT/global/images/NAME.'),
  GCP_CONTROL_PLANE_MACHINE_TYPE: typeName,
  GCP_NODE_MACHINE_TYPE: typeName,
  GCP_BOOT_DISK_GB: wholeNumber(20, 65_536),
  CCM_VERSION: matching(/^v\d+\.\d+\.\d+$/, 'Give a release such as v36.0.7.'),
  GCP_NETWORK_NAME: resourceName,
  GCP_SUBNET_NAME: resourceName,
  GCP_NETWORK_PROJECT: projectId,
  GCP_CONTROL_PLANE_SERVICE_ACCOUNT: serviceAccount,
  GCP_NODE_SERVICE_ACCOUNT: serviceAccount,
};

function nameProblem(name: string, region: string): string | false {
  if (/^\d/.test(name)) return 'On Google Cloud a name starts with a letter.';
  // The provider names an instance group NAME-apiserver-ZONE.
  const most = MAX_NAME_LENGTH - `-apiserver-${region}-a`.length;
  return REGION.test(region) && name.length > most && `In ${region} a name has at most ${most} characters.`;
}

function labelProblem(key: string, value: string): string | false {
  const rule = 'up to 63 lower-case letters, digits, "-" and "_"';
  if (!/^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$/u.test(key))
    return `On Google Cloud a tag is a label, whose key has ${rule}, and starts with a letter.`;
  if (key.startsWith('capg-')) return 'The provider keeps the labels that start with capg- for itself.';
  return !/^[\p{Ll}\p{Lo}\p{N}_-]{0,63}$/u.test(value) && `On Google Cloud a tag is a label, whose value has ${rule}.`;
}

export function problems(answers: Answers): FieldProblem[] {
  const { name, variables, tags = {}, pools = [] } = answers;
  const { GCP_REGION: region = '', GCP_NETWORK_NAME, GCP_SUBNET_NAME, GCP_NETWORK_PROJECT } = variables;
  const inRegion: Rule = (zone) =>
    !REGION.test(region) || /^(.*)-[a-z\d]+$/.exec(zone)?.[1] === region
      ? undefined
      : `${JSON.stringify(zone)} is not a zone of ${region}, such as ${region}-b.`;
  const zones = (prefix: string, given: string[] = []): [string, string | undefined][] =>
    given.map((zone, index) => [`${prefix}zones.${index}`, inRegion(zone)]);
  return [
    ...brokenRules(answers, { ...RULES, GCP_CONTROL_PLANE_ZONES: (list) => zonesIn(list).map(inRegion).find(Boolean) }),
    ...problemsIn({
      name: nameProblem(name, answers.template ? '' : region),
      'variables.GCP_PROJECT':
        variables.GCP_KEY_FORM === 'gcloud' && !variables.GCP_PROJECT && 'A gcloud login needs the project’s ID.',
      'variables.GCP_NETWORK_NAME':
        (GCP_SUBNET_NAME || GCP_NETWORK_PROJECT) && !GCP_NETWORK_NAME && 'Name the network that the subnet is in.',
      'variables.GCP_SUBNET_NAME': GCP_NETWORK_PROJECT && !GCP_SUBNET_NAME && 'A shared VPC needs a subnet.',
      ...Object.fromEntries([
        ...zones('', answers.zones),
        ...pools.flatMap((pool, index) => zones(`pools.${index}.`, pool.zones)),
        ...Object.entries(tags).map(([key, value]) => [`tags.${key}`, labelProblem(key, value)] as const),
      ]),
    }),
  ];
}

export const networkOf = ({ name, variables }: Answers): string => variables.GCP_NETWORK_NAME ?? name;

/** The provider makes a network in auto mode, whose subnets Google takes from this range. */
export const NEW_SUBNETS: SiteRange[] = [{ what: 'the range of a new network’s subnets', at: '10.128.0.0/9' }];

/** Of a network that is named, only the account can tell. */
export function site({ template, variables }: Answers): SiteRange[] {
  return template || variables.GCP_NETWORK_NAME ? [] : NEW_SUBNETS;
}
