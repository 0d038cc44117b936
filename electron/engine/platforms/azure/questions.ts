import type { Answers } from '../../../../shared/common/answers.ts';
import { bySection, type Honours, type Question } from '../../../../shared/common/platforms.ts';
import { ENVIRONMENTS } from './environments.ts';

export const WITH_SECRET = 'ServicePrincipal';
export const WITH_CERTIFICATE = 'ServicePrincipalCertificate';
export const WITH_LOGIN = 'AzureCLI';
export const CONTROL_PLANE_SIZE = 'AZURE_CONTROL_PLANE_MACHINE_TYPE';
export const WORKER_SIZE = 'AZURE_NODE_MACHINE_TYPE';
export const ZONES = ['1', '2', '3', '4'];

const signsIn = (...is: string[]): Question['when'] => ({ variable: 'CLUSTER_IDENTITY_TYPE', is });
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
      variable: 'CLUSTER_IDENTITY_TYPE',
      label: 'Sign in with',
      help: 'Your own login, or what an app registration has under Certificates & secrets.',
      kind: 'choice',
      default: WITH_SECRET,
      choices: [
        { value: WITH_LOGIN, label: 'Your az login' },
        { value: WITH_SECRET, label: 'A client secret' },
        { value: WITH_CERTIFICATE, label: 'A certificate' },
      ],
    },
    {
      variable: 'AZURE_TENANT_ID',
      label: 'Directory (tenant) ID',
      help: 'On the Overview page of Microsoft Entra ID.',
      required: true,
    },
    {
      variable: 'AZURE_CLIENT_ID',
      label: 'Application (client) ID',
      help: 'Of your app registration. Its service principal needs the Contributor role on the subscription.',
      when: signsIn(WITH_SECRET, WITH_CERTIFICATE),
      required: true,
    },
    {
      variable: 'AZURE_SUBSCRIPTION_ID',
      label: 'Subscription ID',
      help: 'The subscription that holds the cluster and is billed for it.',
      required: true,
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
      variable: CONTROL_PLANE_SIZE,
      label: 'Control plane VM size',
      help: 'It needs at least 2 vCPUs and 2 GiB of memory.',
    },
    {
      ...size,
      variable: WORKER_SIZE,
      label: 'Worker VM size',
      help: 'The subscription needs vCPU quota for its family in this region.',
    },
    {
      variable: 'AZURE_OS_DISK_GIB',
      label: 'OS disk (GiB)',
      help: 'Of each machine. It also holds the pods’ images.',
      default: '128',
      advanced: true,
    },
    {
      variable: 'AZURE_CONTROL_PLANE_ZONES',
      label: 'Control plane zones',
      help: 'Their numbers, with commas between them.',
      placeholder: 'All that have the VM size',
      advanced: true,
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
      help: 'For the user capi. Give the line from a .pub file, as it is or in base64. With a key, port 22 of the control planes is open to all who may reach the API server.',
      placeholder: 'No SSH access',
    },
    {
      variable: 'AZURE_MACHINE_IDENTITY',
      label: 'Control planes sign in with',
      help: 'They make load balancers and disks. Workers do not sign in.',
      kind: 'choice',
      default: 'auto',
      choices: [
        { value: 'auto', label: 'The safest that the account allows' },
        { value: 'SystemAssigned', label: 'An identity of their own', detail: 'You must be allowed to assign roles.' },
        { value: 'ClientSecret', label: 'Your client secret', detail: 'It is copied to their disks.' },
      ],
      advanced: true,
    },
    {
      variable: 'USER_IDENTITY',
      label: 'Your own managed identity',
      help: 'The name of a user-assigned identity for the control planes. Make it Contributor on the subscription, or on a resource group that you make for the cluster first.',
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
      variable: 'AZURE_VNET_CIDR',
      label: 'Network range',
      help: 'Of a new virtual network. To peer it with others, keep it clear of their ranges.',
      default: '10.0.0.0/16',
      advanced: true,
    },
    {
      variable: 'AZURE_VNET_NAME',
      label: 'Virtual network',
      help: 'One that already exists is used as it is, and outlives the cluster.',
      placeholder: 'A new one, named after the cluster',
      advanced: true,
    },
    {
      variable: 'AZURE_VNET_RESOURCE_GROUP',
      label: 'Virtual network’s resource group',
      help: 'For a network that already exists.',
      placeholder: 'The cluster’s',
      advanced: true,
    },
    {
      variable: 'AZURE_CONTROL_PLANE_SUBNET',
      label: 'Control planes’ subnet',
      help: 'In a network that already exists, its security group must admit port 6443.',
      default: 'control-plane-subnet',
      advanced: true,
    },
    {
      variable: 'AZURE_NODE_SUBNET',
      label: 'Workers’ subnet',
      help: 'In a network that already exists, it may be the control planes’ subnet.',
      default: 'node-subnet',
      advanced: true,
    },
    {
      variable: 'AZURE_NODE_SECURITY_GROUP',
      label: 'Workers’ security group',
      help: 'The cluster adds the rules of its LoadBalancer Services to it.',
      placeholder: 'That of their subnet',
      advanced: true,
    },
  ],
});

export function sshKeyLine(given: string): string {
  return (given.includes(' ') ? given : Buffer.from(given, 'base64').toString()).trim();
}

export const HONOURS: Honours = {
  keys: ['tags', 'apiAllowedRanges'],
  pool: {
    machineType: WORKER_SIZE,
    diskGiB: 'AZURE_OS_DISK_GIB',
    zones: {},
    spot: true,
    variables: ['AZURE_IMAGE_ID'],
  },
};

export const resourceGroupOf = ({ name, variables }: Answers): string => variables.AZURE_RESOURCE_GROUP ?? name;
export const usesLogin = ({ variables }: Answers): boolean => variables.CLUSTER_IDENTITY_TYPE === WITH_LOGIN;

/** With none, any zone of the region. */
export function controlPlaneZones({ variables }: Answers): string[] {
  return variables.AZURE_CONTROL_PLANE_ZONES?.split(',').map((zone) => zone.trim()) ?? [];
}
