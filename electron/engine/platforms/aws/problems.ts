import { type Answers, type FieldProblem, problemsIn } from '../../../../shared/common/answers.ts';
import type { SiteRange } from '../account.ts';
import { brokenRules, matching, type Rule, wholeNumber } from '../cloud/answer-rules.ts';
import { rangeProblem } from '../ranges.ts';
import { DEFAULT_VPC_CIDR, DEFAULT_ZONE_COUNT } from './questions.ts';
import { decodeCredentials, NOT_CREDENTIALS } from './sign-in.ts';

const instanceType = matching(/^[a-z][a-z\d-]*\.[a-z\d-]+$/, 'An instance type looks like t3.large.');
const instanceProfile = matching(/^[\w+=,.@-]{1,128}$/, 'Give the instance profile’s name, not its ARN.');
const unbroken = matching(/^\S+$/, 'It holds a space. Copy it again.');

const RULES: Record<string, Rule> = {
  AWS_ACCESS_KEY_ID: matching(/^\w+$/, 'An access key ID has only letters and digits.'),
  AWS_SECRET_ACCESS_KEY: unbroken,
  AWS_SESSION_TOKEN: unbroken,
  AWS_B64ENCODED_CREDENTIALS: (value) => (decodeCredentials(value) ? undefined : NOT_CREDENTIALS),
  AWS_ENDPOINT_URL: endpointProblem,
  AWS_REGION: matching(/^[a-z]{2,}(-[a-z]+)+-\d+$/, 'A region looks like eu-west-1.'),
  AWS_CONTROL_PLANE_MACHINE_TYPE: instanceType,
  AWS_NODE_MACHINE_TYPE: instanceType,
  AWS_AMI_ID: matching(/^ami-[\da-f]+$/, 'An image ID looks like ami-0123456789abcdef0.'),
  AWS_SSH_KEY_NAME: matching(/^[ -~]{1,255}$/, 'A key pair’s name has up to 255 ASCII characters.'),
  AWS_ROOT_VOLUME_GIB: wholeNumber(8, 16_384),
  AWS_CONTROL_PLANE_INSTANCE_PROFILE: instanceProfile,
  AWS_NODE_INSTANCE_PROFILE: instanceProfile,
  AWS_VPC_ID: matching(/^vpc-[\da-f]+$/, 'A VPC ID looks like vpc-0123456789abcdef0.'),
  AWS_ZONE_COUNT: wholeNumber(1, 6),
  // The provider divides it twice, and AWS's smallest subnet is a /28.
  AWS_VPC_CIDR: (cidr) => rangeProblem(cidr, { example: DEFAULT_VPC_CIDR, widest: 16, narrowest: 22 }),
};

function endpointProblem(value: string): string | undefined {
  const url = URL.parse(value);
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') return 'It must start with https:// or http://.';
  return url.username || url.password || /[\s{]/.test(value) ? 'Give the address alone, with no user name.' : undefined;
}

const at = (variable: string, message: string): FieldProblem => ({ field: `variables.${variable}`, message });

function networkProblems(answers: Answers): FieldProblem[] {
  const { variables } = answers;
  const subnets = subnetIdsOf(answers);
  if (!variables.AWS_VPC_ID)
    return subnets.length > 0 ? [at('AWS_VPC_ID', 'Name the VPC that holds those subnets.')] : [];
  const forNewVpc = ['AWS_VPC_CIDR', 'AWS_ZONE_COUNT'].filter((name) => variables[name]);
  const problems = forNewVpc.map((name) => at(name, 'It applies only to a new VPC. Leave it empty.'));
  if (subnets.length === 0 || subnets.some((id) => !/^subnet-[\da-f]+$/.test(id))) {
    problems.push(at('AWS_SUBNET_IDS', 'Name the subnets to use in that VPC, such as subnet-0a1b,subnet-2c3d.'));
  }
  return problems;
}

function zoneProblems({ zones, pools = [], variables: { AWS_REGION: region } }: Answers): FieldProblem[] {
  if (!region) return [];
  const among = (field: string, list: string[] = []): FieldProblem[] =>
    list.flatMap((zone, index) =>
      zone.slice(0, -1) === region && /[a-z]$/.test(zone)
        ? []
        : { field: `${field}.${index}`, message: `A zone of ${region} looks like ${region}a.` },
    );
  return [...among('zones', zones), ...pools.flatMap((pool, index) => among(`pools.${index}.zones`, pool.zones))];
}

function tagProblem(key: string, value: string): string | false {
  // The provider and the cloud controller manager find their resources by these.
  if (/^(kubernetes\.io\/|sigs\.k8s\.io\/|(Machine)?Name$)/.test(key) || /^aws:/i.test(key))
    return 'AWS or Cluster API sets that tag itself. Use another key.';
  return /[^\w .:/=+@-]/.test(key + value) && 'A tag holds only ASCII letters, digits, spaces and _ . : / = + - @.';
}

function keyProblems({ tags = {}, apiAllowedRanges = [], variables }: Answers): FieldProblem[] {
  return problemsIn({
    ...Object.fromEntries(Object.entries(tags).map(([key, value]) => [`tags.${key}`, tagProblem(key, value)])),
    apiAllowedRanges:
      apiAllowedRanges.length > 0 &&
      /^us-isob?-/.test(variables.AWS_REGION ?? '') &&
      `In ${variables.AWS_REGION}, the provider gives the load balancer no security group. Leave this out.`,
  });
}

export function awsProblems(answers: Answers): FieldProblem[] {
  const ofOurTemplate = [networkProblems, zoneProblems, keyProblems];
  return [...brokenRules(answers, RULES), ...(answers.template ? [] : ofOurTemplate.flatMap((find) => find(answers)))];
}

export function subnetIdsOf({ variables }: Answers): string[] {
  return [...new Set((variables.AWS_SUBNET_IDS ?? '').split(/[\s,]+/).filter(Boolean))];
}

/** The provider lays out a VPC only once, so even a small cluster gets the zones that it may grow into. */
export function zoneCountOf({ variables }: Answers): number {
  return Number(variables.AWS_ZONE_COUNT ?? DEFAULT_ZONE_COUNT);
}

/** Of a VPC of the user's, only the account can tell. */
export function site({ template, variables }: Answers): SiteRange[] {
  if (template || variables.AWS_VPC_ID) return [];
  return [{ what: 'the VPC’s range', at: variables.AWS_VPC_CIDR ?? DEFAULT_VPC_CIDR }];
}
