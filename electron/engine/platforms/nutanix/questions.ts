import { type Answers, type FieldProblem, problemsIn } from '../../../../shared/common/answers.ts';
import { bySection, type Honours } from '../../../../shared/common/platforms.ts';
import {
  brokenRules,
  certificatesProblem,
  isHost,
  type Rule,
  sshKeyProblem,
  wholeNumber,
} from '../cloud/answer-rules.ts';
import type { SiteRange } from '../account.ts';
import { siteRange } from '../cloud/site.ts';
import { VIRTUAL_IP_QUESTIONS, VIRTUAL_IP_RULES, virtualIpSite } from '../cloud/virtual-ip.ts';

export const HONOURS: Honours = {
  keys: ['tags'],
  pool: {
    diskGiB: 'NUTANIX_SYSTEMDISK_SIZE',
    variables: [
      'NUTANIX_MACHINE_TEMPLATE_IMAGE_NAME',
      'NUTANIX_MACHINE_VCPU_SOCKET',
      'NUTANIX_MACHINE_VCPU_PER_SOCKET',
      'NUTANIX_MACHINE_MEMORY_SIZE',
      'NUTANIX_PRISM_ELEMENT_CLUSTER_NAME',
      'NUTANIX_SUBNET_NAME',
    ],
  },
};

export const QUESTIONS = bySection({
  account: [
    {
      variable: 'NUTANIX_ENDPOINT',
      label: 'Prism Central',
      help: 'Its host name or address. The cluster’s machines must be able to reach it too.',
      placeholder: 'prism.example.com',
      required: true,
    },
    {
      variable: 'NUTANIX_USER',
      label: 'User name',
      help: 'A user who may manage VMs and categories. The cluster keeps using this account.',
      required: true,
    },
    { variable: 'NUTANIX_PASSWORD', label: 'Password', help: 'That user’s password.', required: true, secret: true },
    {
      variable: 'NUTANIX_ADDITIONAL_TRUST_BUNDLE',
      label: 'CA certificate',
      help: 'The certificate of a private CA that Prism Central uses, in PEM or as base64 of PEM.',
      placeholder: 'This computer’s trust store',
      kind: 'lines',
    },
    {
      variable: 'NUTANIX_PORT',
      label: 'Port',
      help: 'The port of Prism Central’s API.',
      default: '9440',
      advanced: true,
    },
    {
      variable: 'NUTANIX_INSECURE',
      label: 'Check its certificate',
      help: 'Without the check, anyone on the way can read your password.',
      kind: 'choice',
      choices: [
        { value: 'false', label: 'Yes' },
        { value: 'true', label: 'No, accept any' },
      ],
      default: 'false',
      advanced: true,
    },
  ],
  place: [
    {
      variable: 'NUTANIX_PRISM_ELEMENT_CLUSTER_NAME',
      label: 'Prism Element cluster',
      help: 'The AHV cluster that the machines run on.',
      kind: 'pick',
      required: true,
    },
    {
      variable: 'NUTANIX_STORAGE_CONTAINER',
      label: 'Storage container',
      help: 'Where the default StorageClass keeps its volumes.',
      default: 'SelfServiceContainer',
      advanced: true,
    },
  ],
  machines: [
    {
      variable: 'NUTANIX_MACHINE_TEMPLATE_IMAGE_NAME',
      label: 'Image',
      help: 'A Cluster API disk image with cloud-init and this version of Kubernetes, such as one from image-builder.',
      perVersion: true,
      kind: 'pick',
      required: true,
    },
    { variable: 'NUTANIX_MACHINE_VCPU_SOCKET', label: 'vCPUs', help: 'For each machine.', default: '2' },
    {
      variable: 'NUTANIX_MACHINE_VCPU_PER_SOCKET',
      label: 'Cores per vCPU',
      help: 'For each machine.',
      default: '1',
      advanced: true,
    },
    {
      variable: 'NUTANIX_MACHINE_MEMORY_SIZE',
      label: 'Memory',
      help: 'For each machine, such as 8Gi.',
      default: '4Gi',
    },
    { variable: 'NUTANIX_SYSTEMDISK_SIZE', label: 'Disk', help: 'For each machine, such as 80Gi.', default: '40Gi' },
    {
      variable: 'NUTANIX_MACHINE_BOOT_TYPE',
      label: 'Boot mode',
      help: 'The firmware that the image was made for.',
      kind: 'choice',
      choices: [
        { value: 'legacy', label: 'Legacy BIOS' },
        { value: 'uefi', label: 'UEFI' },
      ],
      default: 'legacy',
      advanced: true,
    },
    {
      variable: 'NUTANIX_SSH_AUTHORIZED_KEY',
      label: 'SSH public key',
      help: 'Lets you sign in to the machines as the user capiuser.',
      placeholder: 'No SSH access',
    },
  ],
  network: [
    {
      variable: 'NUTANIX_SUBNET_NAME',
      label: 'Subnet',
      help: 'The subnet to connect the machines to. It needs DHCP or IP address management.',
      kind: 'pick',
      required: true,
    },
    ...VIRTUAL_IP_QUESTIONS,
  ],
});

/** In PEM. Upstream's templates take it in base64, and people have it as PEM. */
export function trustBundleOf({ variables }: Answers): string | undefined {
  const given = variables.NUTANIX_ADDITIONAL_TRUST_BUNDLE;
  return !given || given.includes('-----') ? given : Buffer.from(given, 'base64').toString();
}

/** A pool's `diskGiB` arrives as a bare number, which the provider would take for bytes. */
export function diskSizeOf({ NUTANIX_SYSTEMDISK_SIZE: size = '' }: Answers['variables']): string {
  return /^\d+$/.test(size) ? `${size}Gi` : size;
}

/** The provider puts both between quotes in a filter, as they are. */
function tagProblem(key: string, value: string): string | false {
  if (!value) return 'A Nutanix category needs a value.';
  return `${key}${value}`.includes("'") && 'The provider cannot look up a category that has an apostrophe.';
}

function sizeOfAtLeast(gib: number): Rule {
  return (value) => {
    const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)([MGT])i$/.exec(value) ?? [];
    return Number(amount) * 1024 ** ('MGT'.indexOf(unit) - 1) >= gib
      ? undefined
      : `Give a size of ${gib}Gi or more, in Mi, Gi or Ti.`;
  };
}

export function problems(answers: Answers): FieldProblem[] {
  const cores = Number(answers.variables.NUTANIX_MACHINE_VCPU_PER_SOCKET);
  const tags = Object.entries(answers.tags ?? {}).map(
    ([key, value]) => [`tags.${key}`, tagProblem(key, value)] as const,
  );
  const ofVariables = brokenRules(answers, {
    ...VIRTUAL_IP_RULES,
    NUTANIX_ENDPOINT: (value) =>
      isHost(value) ? undefined : 'Give a host name or an address, with no https:// or port.',
    NUTANIX_PORT: wholeNumber(1, 65_535),
    NUTANIX_ADDITIONAL_TRUST_BUNDLE: () => certificatesProblem(trustBundleOf(answers) ?? ''),
    // kubeadm refuses a control plane with one core.
    NUTANIX_MACHINE_VCPU_SOCKET: wholeNumber(cores > 1 ? 1 : 2, 240),
    NUTANIX_MACHINE_VCPU_PER_SOCKET: wholeNumber(1, 240),
    NUTANIX_MACHINE_MEMORY_SIZE: sizeOfAtLeast(2),
    NUTANIX_SYSTEMDISK_SIZE: (value) => sizeOfAtLeast(20)(answers.template ? value : diskSizeOf(answers.variables)),
    NUTANIX_SSH_AUTHORIZED_KEY: sshKeyProblem,
  });
  return [...ofVariables, ...problemsIn(Object.fromEntries(tags))];
}

export function site(answers: Answers): SiteRange[] {
  return [...virtualIpSite(answers), ...siteRange('Prism Central’s address', answers.variables.NUTANIX_ENDPOINT)];
}
