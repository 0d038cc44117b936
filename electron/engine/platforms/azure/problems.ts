// What is wrong with the answers, as far as is known without the account.
import { type Answers, type FieldProblem, problemsIn } from '../../../../shared/common/answers.ts';
import { brokenRules, matching, type Rule, wholeNumber } from '../cloud/answer-rules.ts';
import type { AccountAccess } from '../platform.ts';
import { rangeProblem } from '../ranges.ts';
import { hasClientSecret, machineIdentityOf } from './machine-identity.ts';
import { objectNameOf, sameName } from './names.ts';
import { foreignGroupOf, hasExistingNetwork, roomIn, subnetRanges } from './network.ts';
import { CONTROL_PLANE_SIZE, resourceGroupOf, sshKeyLine, usesLogin, WORKER_SIZE, ZONES } from './questions.ts';

type Found = Record<string, string | false | undefined>;

export const RANGES_NEED_NEW_NETWORK =
  'The provider leaves the security groups of an existing network alone. Leave apiAllowedRanges out, and limit port 6443 in the security group of the control planes’ subnet.';

const guid = matching(
  /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i,
  'Give an ID of the form 00000000-0000-0000-0000-000000000000.',
);
const vmSize = matching(/^(Standard|Basic)_[\w-]+$/i, 'Give a VM size such as Standard_D2s_v5.');
const resourceGroup = matching(
  /^[\w.()-]{0,89}[\w()-]$/,
  'Use up to 90 letters, digits, hyphens, underscores, periods and parentheses, and do not end with a period.',
);
const networkName = matching(
  /^[a-z\d][\w.-]{0,62}\w$/i,
  'Use 2 to 64 letters, digits, hyphens, underscores and periods.',
);
const zone: Rule = (value) => (ZONES.includes(value) ? undefined : 'On Azure a zone is a number, such as 1, 2 or 3.');
const networkRange: Rule = (value) => rangeProblem(value, { example: '10.0.0.0/16', widest: 8, narrowest: 24 });

const RULES: Record<string, Rule> = {
  AZURE_TENANT_ID: guid,
  AZURE_CLIENT_ID: guid,
  AZURE_SUBSCRIPTION_ID: guid,
  AZURE_LOCATION: matching(/^[a-z][a-z\d]+$/, 'Give the region’s short name, such as westeurope or eastus2.'),
  AZURE_RESOURCE_GROUP: resourceGroup,
  [CONTROL_PLANE_SIZE]: vmSize,
  [WORKER_SIZE]: vmSize,
  AZURE_OS_DISK_GIB: wholeNumber(30, 2048),
  AZURE_CONTROL_PLANE_ZONES: (value) =>
    value
      .split(',')
      .map((one) => zone(one.trim()))
      .find(Boolean),
  AZURE_IMAGE_ID: matching(/^(\/[^/\s]+){4,}$/, 'Give the image’s whole resource ID, which starts with a slash.'),
  AZURE_SSH_PUBLIC_KEY_B64: (value) =>
    /^ssh-(rsa|ed25519) [\w+/=]+( .*)?$/.test(sshKeyLine(value))
      ? undefined
      : 'Give the one line of an RSA or Ed25519 public key, such as the contents of ~/.ssh/id_ed25519.pub.',
  USER_IDENTITY: matching(/^[a-z\d][\w-]{2,127}$/i, 'Give the identity’s name, not its resource ID.'),
  CI_RG: resourceGroup,
  AZURE_VNET_CIDR: networkRange,
  AZURE_VNET_NAME: networkName,
  AZURE_VNET_RESOURCE_GROUP: resourceGroup,
  AZURE_CONTROL_PLANE_SUBNET: networkName,
  AZURE_NODE_SUBNET: networkName,
  AZURE_NODE_SECURITY_GROUP: networkName,
};

function identityProblems(answers: Answers): Found {
  const { USER_IDENTITY, CI_RG, AZURE_MACHINE_IDENTITY: chosen } = answers.variables;
  const identity = machineIdentityOf(answers);
  const foreign = foreignGroupOf(answers);
  return {
    'variables.CI_RG': Boolean(USER_IDENTITY) && !CI_RG && 'Name the resource group that holds the managed identity.',
    'variables.AZURE_MACHINE_IDENTITY':
      Boolean(USER_IDENTITY) && chosen !== 'auto' && 'Leave this out: USER_IDENTITY says what they sign in with.',
    // At the sign-in's own field, so that `cluster credentials` cannot take the secret from such a cluster either.
    'variables.CLUSTER_IDENTITY_TYPE':
      identity === 'ClientSecret' &&
      !hasClientSecret(answers) &&
      'The control planes sign in with your client secret (AZURE_MACHINE_IDENTITY), so you must too.',
    'variables.USER_IDENTITY':
      identity === 'SystemAssigned' &&
      foreign &&
      `The control planes need rights in ${foreign} too, which the provider cannot give them. Name a managed identity that has those.`,
  };
}

function existingNetworkProblems(answers: Answers): Found {
  const [foreign, own] = [foreignGroupOf(answers), resourceGroupOf(answers)];
  return {
    'variables.AZURE_VNET_NAME': !answers.variables.AZURE_VNET_NAME && 'Name the network in that resource group.',
    'variables.AZURE_RESOURCE_GROUP':
      foreign !== undefined &&
      objectNameOf(foreign) === objectNameOf(own) &&
      `The provider cannot tell ${own} from the network’s group, ${foreign}. Give the cluster’s group another name.`,
    apiAllowedRanges: Boolean(answers.apiAllowedRanges?.length) && RANGES_NEED_NEW_NETWORK,
  };
}

function newNetworkProblems({ variables, controlPlanes, workers }: Answers): Found {
  const { AZURE_VNET_CIDR: range = '', AZURE_CONTROL_PLANE_SUBNET, AZURE_NODE_SUBNET } = variables;
  if (networkRange(range)) return {};
  const subnets = subnetRanges(range);
  const [forControlPlanes, forWorkers] = [roomIn(subnets.controlPlanes), roomIn(subnets.workers)];
  return {
    // An upgrade makes each new machine before it removes an old one.
    'variables.AZURE_VNET_CIDR':
      (controlPlanes >= forControlPlanes || workers >= forWorkers) &&
      `${range} holds ${forControlPlanes - 1} control planes and ${forWorkers - 1} workers. Use a wider range.`,
    'variables.AZURE_NODE_SUBNET':
      sameName(AZURE_CONTROL_PLANE_SUBNET, AZURE_NODE_SUBNET) &&
      'A new network has two subnets. For one that exists, give AZURE_VNET_RESOURCE_GROUP.',
  };
}

function tagProblem(key: string, index: number, keys: readonly string[]): string | false {
  if (/[<>%&\\?/]/.test(key)) return 'Azure allows none of < > % & \\ ? / in the name of a tag.';
  if (/^(name$|sigs\.k8s\.io_|kubernetes\.io_)/i.test(key)) return 'The provider sets this tag itself.';
  const twin = keys.slice(0, index).find((other) => sameName(key, other));
  return twin !== undefined && `Azure takes this for the same tag as ${JSON.stringify(twin)}.`;
}

function keyProblems({ tags = {}, zones = [], pools = [] }: Answers): Found {
  const inZones = (field: string, list: readonly string[] = []): [string, string | undefined][] =>
    list.map((one, index) => [`${field}.${index}`, zone(one)]);
  return Object.fromEntries<Found[string]>([
    ...Object.keys(tags).map((key, index, keys) => [`tags.${key}`, tagProblem(key, index, keys)] as const),
    ...inZones('zones', zones),
    ...pools.flatMap((pool, index) => inZones(`pools.${index}.zones`, pool.zones)),
  ]);
}

export function problems(answers: Answers): FieldProblem[] {
  const ofNetwork = hasExistingNetwork(answers) ? existingNetworkProblems : newNetworkProblems;
  return [
    ...brokenRules(answers, RULES),
    ...problemsIn({
      name: answers.name.length === 1 && 'On Azure a name has 2 characters or more.',
      ...(!answers.template && { ...identityProblems(answers), ...ofNetwork(answers), ...keyProblems(answers) }),
    }),
  ];
}

export const whyUnmovable: AccountAccess['whyUnmovable'] = (answers) =>
  usesLogin(answers)
    ? {
        message: `"${answers.name}" signs in with your az login, which stays on this computer, so another manager could not reach Azure.`,
        remedy: `Export a service principal’s AZURE_CLIENT_SECRET, and run \`slipway cluster credentials ${answers.name} --set CLUSTER_IDENTITY_TYPE=ServicePrincipal --set AZURE_CLIENT_ID=ID\`. Then move it again.`,
      }
    : undefined;
