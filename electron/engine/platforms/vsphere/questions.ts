import type { Answers, FieldProblem } from '../../../../shared/common/answers.ts';
import { bySection, type Honours, type Question } from '../../../../shared/common/platforms.ts';
import { brokenRules, matching, sshKeyProblem, wholeNumber } from '../cloud/answer-rules.ts';
import type { SiteRange } from '../account.ts';
import { siteRange } from '../cloud/site.ts';
import { VIRTUAL_IP_QUESTIONS, VIRTUAL_IP_RULES, virtualIpSite } from '../cloud/virtual-ip.ts';
import { parseServer, parseThumbprint, SERVER_WANTED } from './server.ts';

export const DEFAULT_DISK_GIB = '25';

export const HONOURS: Honours = {
  keys: ['tags'],
  pool: {
    diskGiB: 'VSPHERE_DISK_GIB',
    variables: [
      'VSPHERE_TEMPLATE',
      'VSPHERE_NUM_CPUS',
      'VSPHERE_MEM_MIB',
      'VSPHERE_CLONE_MODE',
      'VSPHERE_RESOURCE_POOL',
      'VSPHERE_DATASTORE',
      'VSPHERE_STORAGE_POLICY',
      'VSPHERE_FOLDER',
      'VSPHERE_NETWORK',
    ],
  },
};

const picked = { kind: 'pick', dependsOn: ['VSPHERE_DATACENTER'] } satisfies Partial<Question>;

export const QUESTIONS = bySection({
  account: [
    {
      variable: 'VSPHERE_SERVER',
      label: 'vCenter server',
      help: 'Its host name or address. The cluster’s machines must be able to reach it too.',
      placeholder: 'vcenter.example.com',
      required: true,
    },
    {
      variable: 'VSPHERE_USERNAME',
      label: 'User name',
      help: 'A user who may clone, power and delete virtual machines. The cluster keeps using this account.',
      placeholder: 'kubernetes@vsphere.local',
      required: true,
    },
    { variable: 'VSPHERE_PASSWORD', label: 'Password', help: 'That user’s password.', secret: true, required: true },
    {
      variable: 'VSPHERE_TLS_THUMBPRINT',
      label: 'Certificate thumbprint',
      help: 'Test the connection to see it, and compare it with vCenter’s own. Your password is sent only once you approve it.',
      kind: 'approval',
      required: true,
    },
  ],
  place: [
    {
      ...picked,
      variable: 'VSPHERE_DATACENTER',
      label: 'Datacenter',
      help: 'The datacenter that holds everything below.',
      dependsOn: [],
      required: true,
    },
    {
      ...picked,
      variable: 'VSPHERE_RESOURCE_POOL',
      label: 'Resource pool',
      help: 'Where the machines run. A cluster’s or a host’s own pool is called Resources.',
      placeholder: 'The only cluster or host',
    },
    {
      ...picked,
      variable: 'VSPHERE_DATASTORE',
      label: 'Datastore',
      help: 'Where the machines’ disks are kept.',
      placeholder: 'The storage policy’s choice, or the only datastore',
    },
    {
      ...picked,
      variable: 'VSPHERE_FOLDER',
      label: 'VM folder',
      help: 'An existing folder for the machines.',
      placeholder: 'The top of the datacenter',
    },
    {
      variable: 'VSPHERE_STORAGE_POLICY',
      label: 'VM storage policy',
      help: 'The name of a policy that the machines’ datastore must meet.',
      placeholder: 'None',
      advanced: true,
    },
    {
      variable: 'VSPHERE_TAG_IDS',
      label: 'Tag IDs',
      help: 'The URNs of tags for every VM, with commas between them. A create adds those of the tags that you give by name.',
      placeholder: 'None',
      advanced: true,
    },
  ],
  machines: [
    {
      ...picked,
      variable: 'VSPHERE_TEMPLATE',
      label: 'VM template',
      help: 'A Cluster API image with cloud-init and this version of Kubernetes, such as an OVA from image-builder.',
      required: true,
      perVersion: true,
    },
    { variable: 'VSPHERE_NUM_CPUS', label: 'CPUs', help: 'For each machine.', default: '2' },
    { variable: 'VSPHERE_MEM_MIB', label: 'Memory (MiB)', help: 'For each machine.', default: '8192' },
    {
      variable: 'VSPHERE_DISK_GIB',
      label: 'Disk (GiB)',
      help: 'A size other than the default makes full clones, since a linked clone keeps the size of its template.',
      default: DEFAULT_DISK_GIB,
    },
    {
      variable: 'VSPHERE_CLONE_MODE',
      label: 'Clone type',
      help: 'A linked clone is quick and small, but depends on its template for as long as it lives.',
      kind: 'choice',
      choices: [
        { value: 'linkedClone', label: 'Linked, where possible', detail: 'With a snapshot, and the default disk' },
        { value: 'fullClone', label: 'Full' },
      ],
      default: 'linkedClone',
      advanced: true,
    },
    {
      variable: 'VSPHERE_SSH_AUTHORIZED_KEY',
      label: 'SSH public key',
      help: 'Lets you sign in to the machines as the user capv.',
      placeholder: 'No SSH access',
    },
    {
      variable: 'CPI_IMAGE_K8S_VERSION',
      label: 'Cloud provider version',
      help: 'The release of the vSphere cloud controller manager to run in the cluster.',
      placeholder: 'The release for this version of Kubernetes',
      advanced: true,
    },
  ],
  network: [
    {
      ...picked,
      variable: 'VSPHERE_NETWORK',
      label: 'Network',
      help: 'The port group to connect the machines to. It needs DHCP.',
      required: true,
    },
    ...VIRTUAL_IP_QUESTIONS,
    {
      variable: 'VIP_NETWORK_INTERFACE',
      label: 'Interface for that address',
      help: 'The interface of a control plane that kube-vip announces the address on.',
      placeholder: 'The one with the default route',
      advanced: true,
    },
  ],
});

export function tagIdsOf({ VSPHERE_TAG_IDS: ids = '' }: Answers['variables']): string[] {
  return ids.split(/[\s,]+/).filter(Boolean);
}

export function problems(answers: Answers): FieldProblem[] {
  return brokenRules(answers, {
    ...VIRTUAL_IP_RULES,
    VSPHERE_SERVER: (value) => (parseServer(value) ? undefined : SERVER_WANTED),
    VSPHERE_TLS_THUMBPRINT: (value) =>
      parseThumbprint(value) ? undefined : 'A thumbprint is 32 pairs of hex digits (SHA-256), or 20 (SHA-1).',
    VSPHERE_NUM_CPUS: wholeNumber(2, 768),
    VSPHERE_MEM_MIB: (value) =>
      wholeNumber(2048, 25_165_824)(value) ?? (Number(value) % 4 ? 'vSphere needs a multiple of 4.' : undefined),
    VSPHERE_DISK_GIB: wholeNumber(1, 63_488),
    VSPHERE_TAG_IDS: () =>
      tagIdsOf(answers.variables).every((id) => id.startsWith('urn:'))
        ? undefined
        : 'A tag’s ID starts with urn:. To give a tag by its category and name, use tags.',
    VSPHERE_SSH_AUTHORIZED_KEY: sshKeyProblem,
    CPI_IMAGE_K8S_VERSION: matching(/^v\d+\.\d+\.\d+[\w.-]*$/, 'Give a release such as v1.34.0.'),
    VIP_NETWORK_INTERFACE: matching(/^[\w.-]{1,15}$/, 'Give the name of an interface, such as eth0.'),
  });
}

export function site(answers: Answers): SiteRange[] {
  const server = parseServer(answers.variables.VSPHERE_SERVER ?? '');
  return [...virtualIpSite(answers), ...siteRange('vCenter’s address', server?.hostname)];
}
