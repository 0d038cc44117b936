import type { Answers, FieldProblem } from '../../../../shared/common/answers.ts';
import type { SiteRange } from '../account.ts';
import { brokenRules, matching, type Rule, wholeNumber } from '../cloud/answer-rules.ts';
import { rangeProblem } from '../ranges.ts';
import { DEFAULT_VPC_CIDR } from './questions.ts';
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

export function awsProblems(answers: Answers): FieldProblem[] {
  return [...brokenRules(answers, RULES), ...(answers.template ? [] : networkProblems(answers))];
}

export function subnetIdsOf({ variables }: Answers): string[] {
  return [...new Set((variables.AWS_SUBNET_IDS ?? '').split(/[\s,]+/).filter(Boolean))];
}

/** Upstream always takes three, and so three NAT gateways, which one control plane gains nothing from. */
export function zoneCountOf({ variables, controlPlanes }: Answers): number {
  return Number(variables.AWS_ZONE_COUNT ?? (controlPlanes > 1 ? 3 : 1));
}

/** Of a VPC of the user's, only the account can tell. */
export function site({ template, variables }: Answers): SiteRange[] {
  if (template || variables.AWS_VPC_ID) return [];
  return [{ what: 'the VPC’s range', at: variables.AWS_VPC_CIDR ?? DEFAULT_VPC_CIDR }];
}
