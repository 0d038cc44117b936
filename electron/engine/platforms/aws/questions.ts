import {
  bySection,
  type Choice,
  type Honours,
  type Question,
  type WrittenQuestion,
} from '../../../../shared/common/platforms.ts';

/** The names that upstream gives its instance profiles and their roles. */
export const CONTROL_PLANE_PROFILE = 'control-plane.cluster-api-provider-aws.sigs.k8s.io';
export const NODE_PROFILE = 'nodes.cluster-api-provider-aws.sigs.k8s.io';
export const DEFAULT_VPC_CIDR = '10.0.0.0/16';
export const DEFAULT_ZONE_COUNT = 3;

export const HONOURS: Honours = {
  keys: ['tags', 'apiAllowedRanges'],
  pool: {
    machineType: 'AWS_NODE_MACHINE_TYPE',
    diskGiB: 'AWS_ROOT_VOLUME_GIB',
    zones: {},
    spot: true,
    variables: ['AWS_AMI_ID', 'AWS_NODE_INSTANCE_PROFILE'],
  },
};

const INSTANCE_TYPES: Choice[] = [
  { value: 't3.medium', label: 't3.medium', detail: '2 vCPUs, 4 GiB, burstable' },
  { value: 't3.large', label: 't3.large', detail: '2 vCPUs, 8 GiB, burstable' },
  { value: 'm6i.large', label: 'm6i.large', detail: '2 vCPUs, 8 GiB' },
  { value: 'm6i.xlarge', label: 'm6i.xlarge', detail: '4 vCPUs, 16 GiB' },
  { value: 'm6i.2xlarge', label: 'm6i.2xlarge', detail: '8 vCPUs, 32 GiB' },
];

const signingInWith = (way: string): Question['when'] => ({ variable: 'AWS_SIGN_IN', is: [way] });

const ACCOUNT: WrittenQuestion[] = [
  {
    variable: 'AWS_SIGN_IN',
    label: 'Sign in with',
    help: 'A profile leaves your secrets where the AWS CLI keeps them.',
    kind: 'choice',
    default: 'profile',
    choices: [
      { value: 'profile', label: 'A profile', detail: 'Keys, single sign-on, a role or a credential process' },
      { value: 'keys', label: 'An access key' },
      { value: 'encoded', label: 'Credentials from clusterawsadm' },
    ],
  },
  {
    variable: 'AWS_PROFILE',
    label: 'Profile',
    help: 'A profile in your AWS config or credentials file. For single sign-on, run `aws sso login` first.',
    placeholder: 'default',
    when: signingInWith('profile'),
  },
  {
    variable: 'AWS_ACCESS_KEY_ID',
    label: 'Access key ID',
    help: 'It starts with AKIA, or with ASIA if it is temporary.',
    required: true,
    when: signingInWith('keys'),
  },
  {
    variable: 'AWS_SECRET_ACCESS_KEY',
    label: 'Secret access key',
    help: 'AWS shows it once, when the access key is created.',
    required: true,
    secret: true,
    when: signingInWith('keys'),
  },
  {
    variable: 'AWS_SESSION_TOKEN',
    label: 'Session token',
    help: 'Only for a temporary access key. You must replace all three when they expire.',
    secret: true,
    advanced: true,
    when: signingInWith('keys'),
  },
  {
    variable: 'AWS_B64ENCODED_CREDENTIALS',
    label: 'Encoded credentials',
    help: 'What `clusterawsadm bootstrap credentials encode-as-profile` prints.',
    required: true,
    secret: true,
    when: signingInWith('encoded'),
  },
  {
    variable: 'AWS_ENDPOINT_URL',
    label: 'API endpoint',
    help: 'One address for every AWS service, such as an emulator’s. The cluster keeps it.',
    placeholder: 'AWS’s own',
    advanced: true,
  },
];

const PLACE: WrittenQuestion[] = [
  {
    variable: 'AWS_REGION',
    label: 'Region',
    help: 'Key pairs, images and VPCs each belong to one region.',
    kind: 'pick',
    required: true,
  },
];

const MACHINES: WrittenQuestion[] = [
  {
    variable: 'AWS_CONTROL_PLANE_MACHINE_TYPE',
    label: 'Control plane instance type',
    help: 'It needs at least 2 vCPUs and 2 GiB of memory.',
    default: 't3.large',
    choices: INSTANCE_TYPES,
  },
  {
    variable: 'AWS_NODE_MACHINE_TYPE',
    label: 'Worker instance type',
    help: 'Your workloads run on these.',
    default: 't3.large',
    choices: INSTANCE_TYPES,
  },
  {
    variable: 'AWS_AMI_ID',
    label: 'Image (AMI)',
    help: 'It must hold kubeadm and this Kubernetes version. The Cluster API project’s images are not meant for production.',
    placeholder: 'The Cluster API project’s Ubuntu 24.04 image',
    kind: 'pick',
    dependsOn: ['AWS_REGION'],
    perVersion: true,
  },
  {
    variable: 'AWS_SSH_KEY_NAME',
    label: 'Key pair',
    help: 'For SSH from inside the VPC: the instances have no public address.',
    placeholder: 'No SSH key',
    kind: 'pick',
    dependsOn: ['AWS_REGION'],
  },
  {
    variable: 'AWS_ROOT_VOLUME_GIB',
    label: 'Root volume size (GiB)',
    help: 'Container images and logs are kept on it. It is gp3, and encrypted.',
    default: '40',
    advanced: true,
  },
  {
    variable: 'AWS_CONTROL_PLANE_INSTANCE_PROFILE',
    label: 'Control plane instance profile',
    help: 'Its IAM role lets the cloud controller manager work. Slipway can create the standard one.',
    default: CONTROL_PLANE_PROFILE,
    advanced: true,
  },
  {
    variable: 'AWS_NODE_INSTANCE_PROFILE',
    label: 'Worker instance profile',
    help: 'Its IAM role lets a worker fetch its boot data. Slipway can create the standard one.',
    default: NODE_PROFILE,
    advanced: true,
  },
];

const NETWORK: WrittenQuestion[] = [
  {
    variable: 'AWS_VPC_ID',
    label: 'VPC',
    help: 'A new VPC is deleted with the cluster. One of yours is left in place.',
    placeholder: 'Create a new VPC',
    kind: 'pick',
    dependsOn: ['AWS_REGION'],
  },
  {
    variable: 'AWS_SUBNET_IDS',
    label: 'Subnets',
    help: 'Only for a VPC of yours: a private and a public subnet in each zone, with commas between them.',
    placeholder: 'Create them in the new VPC',
    kind: 'pick',
    dependsOn: ['AWS_REGION', 'AWS_VPC_ID'],
  },
  {
    variable: 'AWS_ZONE_COUNT',
    label: 'Availability zones',
    help: 'How many a new VPC spans. It cannot be changed later. Each has a NAT gateway, which is billed by the hour.',
    placeholder: String(DEFAULT_ZONE_COUNT),
    advanced: true,
  },
  {
    variable: 'AWS_VPC_CIDR',
    label: 'VPC address range',
    help: 'The IPv4 range of a new VPC.',
    placeholder: DEFAULT_VPC_CIDR,
    advanced: true,
  },
  {
    variable: 'AWS_LOAD_BALANCER_SCHEME',
    label: 'API server load balancer',
    help: 'This computer must be able to reach it.',
    kind: 'choice',
    default: 'internet-facing',
    choices: [
      { value: 'internet-facing', label: 'Internet-facing' },
      { value: 'internal', label: 'Internal', detail: 'Needs a VPN or another route into the VPC' },
    ],
    advanced: true,
  },
];

export const QUESTIONS = bySection({ account: ACCOUNT, place: PLACE, machines: MACHINES, network: NETWORK });
