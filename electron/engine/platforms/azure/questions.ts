import type { Answers, FieldProblem } from '../../../../shared/common/answers.ts';
import { bySection, type Question } from '../../../../shared/common/platforms.ts';
import type { SiteRange } from '../account.ts';
import { brokenRules, matching, type Rule } from '../cloud/answer-rules.ts';
import { ENVIRONMENTS } from './environments.ts';

export const WITH_SECRET = 'ServicePrincipal';
export const WITH_CERTIFICATE = 'ServicePrincipalCertificate';
const GUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

const signsIn = (type: string): Question['when'] => ({ variable: 'CLUSTER_IDENTITY_TYPE', is: [type] });
const size = {
  default: 'Standard_D2s_v5',
  choices: [
    { value: 'Standard_B2s', label: 'Standard_B2s', detail: '2 vCPUs, 4 GiB, burstable' },
    { value: 'Standard_D2s_v5', label: 'Standard_D2s_v5', detail: '2 vCPUs, 8 GiB' },
    { value: 'Standard_D4s_v5', label: 'Standard_D4s_v5', detail: '4 vCPUs, 16 GiB' },
    { value: 'Standard_D8s_v5', label: 'Standard_D8s_v5', detail: '8 vCPUs, 32 GiB' },
  ],
} satisfies Partial<Question>;

export const QUESTIONS = bySection({
  account: [
    {
      variable: 'AZURE_TENANT_ID',
      label: 'Directory (tenant) ID',
      help: 'On the Overview page of your app registration in Microsoft Entra ID.',
      required: true,
    },
    {
      variable: 'AZURE_CLIENT_ID',
      label: 'Application (client) ID',
      help: 'On the same page. Its service principal needs the Contributor role on the subscription.',
      required: true,
    },
    {
      variable: 'AZURE_SUBSCRIPTION_ID',
      label: 'Subscription ID',
      help: 'The subscription that holds the cluster and is billed for it.',
      required: true,
    },
    {
      variable: 'CLUSTER_IDENTITY_TYPE',
      label: 'Sign in with',
      help: 'What the app registration has under Certificates & secrets.',
      kind: 'choice',
      default: WITH_SECRET,
      choices: [
        { value: WITH_SECRET, label: 'A client secret' },
        { value: WITH_CERTIFICATE, label: 'A certificate' },
      ],
    },
    {
      variable: 'AZURE_CLIENT_SECRET',
      label: 'Client secret',
      help: 'The secret’s Value, not its Secret ID.',
      secret: true,
      when: signsIn(WITH_SECRET),
      required: true,
    },
    {
      variable: 'AZURE_CLIENT_CERTIFICATE_PATH',
      label: 'Certificate file',
      help: 'A .pem or .pfx file that holds the certificate and its private key.',
      kind: 'file',
      when: signsIn(WITH_CERTIFICATE),
      required: true,
    },
    {
      variable: 'AZURE_CLIENT_CERTIFICATE_PASSWORD',
      label: 'Certificate password',
      help: 'The password that the file is protected with.',
      placeholder: 'It has none',
      secret: true,
      when: signsIn(WITH_CERTIFICATE),
    },
    {
      variable: 'AZURE_ENVIRONMENT',
      label: 'Cloud',
      help: 'The national clouds have their own accounts and addresses.',
      kind: 'choice',
      default: 'AzurePublicCloud',
      choices: Object.entries(ENVIRONMENTS).map(([value, { label }]) => ({ value, label })),
      advanced: true,
    },
  ],
  place: [
    {
      variable: 'AZURE_LOCATION',
      label: 'Region',
      help: 'Where the cluster runs, by its short name.',
      placeholder: 'westeurope',
      kind: 'pick',
      required: true,
    },
    {
      variable: 'AZURE_RESOURCE_GROUP',
      label: 'Resource group',
      help: 'One that does not exist yet is created, and is deleted with the cluster, along with all that is in it.',
      placeholder: 'A new one, named after the cluster',
    },
  ],
  machines: [
    {
      ...size,
      variable: 'AZURE_CONTROL_PLANE_MACHINE_TYPE',
      label: 'Control plane VM size',
      help: 'It needs at least 2 vCPUs and 2 GiB of memory.',
    },
    {
      ...size,
      variable: 'AZURE_NODE_MACHINE_TYPE',
      label: 'Worker VM size',
      help: 'The subscription needs vCPU quota for its family in this region.',
    },
    {
      variable: 'AZURE_IMAGE_ID',
      label: 'VM image',
      help: 'The resource ID of an image that holds this Kubernetes version.',
      placeholder: 'The Cluster API project’s Ubuntu image',
      perVersion: true,
      advanced: true,
    },
    {
      variable: 'AZURE_SSH_PUBLIC_KEY_B64',
      label: 'SSH public key',
      help: 'For the user capi. Give the line from a .pub file, as it is or in base64. With a key, port 22 of the control planes is open to the internet.',
      placeholder: 'No SSH access',
    },
    {
      variable: 'USER_IDENTITY',
      label: 'Managed identity for the machines',
      help: 'The name of a user-assigned identity that is Contributor on the cluster’s resource group. With one, your client secret is not copied to the control planes.',
      placeholder: 'None',
      advanced: true,
    },
    {
      variable: 'CI_RG',
      label: 'Managed identity’s resource group',
      help: 'The resource group that holds that identity.',
      advanced: true,
    },
  ],
  network: [
    {
      variable: 'AZURE_VNET_NAME',
      label: 'Virtual network',
      help: 'One that already exists in the resource group must have subnets named control-plane-subnet and node-subnet.',
      placeholder: 'A new one, named after the cluster',
      advanced: true,
    },
  ],
});

export function sshKeyLine(given: string): string {
  return (given.includes(' ') ? given : Buffer.from(given, 'base64').toString()).trim();
}

const guid = matching(GUID, 'Give an ID of the form 00000000-0000-0000-0000-000000000000.');
const vmSize = matching(/^(Standard|Basic)_[\w-]+$/i, 'Give a VM size such as Standard_D2s_v5.');
const resourceGroup = matching(
  /^[\w.()-]{0,89}[\w()-]$/,
  'Use up to 90 letters, digits, hyphens, underscores, periods and parentheses, and do not end with a period.',
);

const RULES: Record<string, Rule> = {
  AZURE_TENANT_ID: guid,
  AZURE_CLIENT_ID: guid,
  AZURE_SUBSCRIPTION_ID: guid,
  AZURE_LOCATION: matching(/^[a-z][a-z\d]+$/, 'Give the region’s short name, such as westeurope or eastus2.'),
  AZURE_RESOURCE_GROUP: resourceGroup,
  AZURE_CONTROL_PLANE_MACHINE_TYPE: vmSize,
  AZURE_NODE_MACHINE_TYPE: vmSize,
  AZURE_IMAGE_ID: matching(/^(\/[^/\s]+){4,}$/, 'Give the image’s whole resource ID, which starts with a slash.'),
  AZURE_SSH_PUBLIC_KEY_B64: (value) =>
    /^ssh-(rsa|ed25519) [\w+/=]+( .*)?$/.test(sshKeyLine(value))
      ? undefined
      : 'Give the one line of an RSA or Ed25519 public key, such as the contents of ~/.ssh/id_ed25519.pub.',
  USER_IDENTITY: matching(/^[a-z\d][\w-]{2,127}$/i, 'Give the identity’s name, not its resource ID.'),
  CI_RG: resourceGroup,
  AZURE_VNET_NAME: matching(
    /^[a-z\d][\w.-]{0,62}\w$/i,
    'Use 2 to 64 letters, digits, hyphens, underscores and periods.',
  ),
};

export function problems(answers: Answers): FieldProblem[] {
  const found = brokenRules(answers, RULES);
  if (answers.name.length === 1) found.push({ field: 'name', message: 'On Azure a name has 2 characters or more.' });
  if (answers.variables.USER_IDENTITY && !answers.variables.CI_RG && !answers.template) {
    found.push({ field: 'variables.CI_RG', message: 'Name the resource group that holds the managed identity.' });
  }
  return found;
}

export const resourceGroupOf = ({ name, variables }: Answers): string => variables.AZURE_RESOURCE_GROUP ?? name;
export const networkOf = ({ name, variables }: Answers): string => variables.AZURE_VNET_NAME ?? `${name}-vnet`;

/** The provider's defaults. */
export const NEW_SUBNETS: SiteRange[] = [
  { what: 'the control planes’ subnet', at: '10.0.0.0/16' },
  { what: 'the workers’ subnet', at: '10.1.0.0/16' },
];

/** Of a network that is named, only the account can tell. */
export function site({ template, variables }: Answers): SiteRange[] {
  return template || variables.AZURE_VNET_NAME ? [] : NEW_SUBNETS;
}
