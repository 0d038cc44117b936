import { isIPv4 } from 'node:net';
import type { Answers, FieldProblem } from '../../../../shared/common/answers.ts';
import type { Failure } from '../../../../shared/common/errors.ts';
import { bySection, type Honours } from '../../../../shared/common/platforms.ts';
import { brokenRules, certificatesProblem, matching, wholeNumber } from '../cloud/answer-rules.ts';
import type { SiteRange } from '../account.ts';
import { siteRange } from '../cloud/site.ts';
import { isRange } from '../ranges.ts';
import { ACCOUNT_QUESTIONS, AUTH_TYPES } from './account-questions.ts';

export const CONTROL_PLANE_FLAVOR = 'OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR';
export const WORKER_FLAVOR = 'OPENSTACK_NODE_MACHINE_FLAVOR';
export const ROOT_VOLUME = 'OPENSTACK_ROOT_VOLUME_GIB';

const UUID = /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i;
/** Nova's limit. */
const MAX_TAG_LENGTH = 60;

export const HONOURS: Honours = {
  keys: ['tags', 'apiAllowedRanges'],
  pool: { machineType: WORKER_FLAVOR, diskGiB: ROOT_VOLUME, zones: { variable: 'OPENSTACK_FAILURE_DOMAIN' } },
};

export const QUESTIONS = bySection({
  account: ACCOUNT_QUESTIONS,
  place: [
    {
      variable: 'OPENSTACK_FAILURE_DOMAIN',
      label: 'Workers’ availability zone',
      help: 'Control planes are spread over all zones.',
      placeholder: 'Spread over the zones',
      kind: 'pick',
    },
  ],
  machines: [
    {
      variable: 'OPENSTACK_IMAGE_NAME',
      label: 'Image',
      help: 'A Cluster API image with cloud-init and this version of Kubernetes, such as one from image-builder.',
      required: true,
      perVersion: true,
      kind: 'pick',
    },
    {
      variable: CONTROL_PLANE_FLAVOR,
      label: 'Control plane flavor',
      help: 'At least 2 vCPUs and 2 GB of memory.',
      placeholder: 'm1.medium',
      required: true,
      kind: 'pick',
    },
    {
      variable: WORKER_FLAVOR,
      label: 'Worker flavor',
      help: 'The size of each worker.',
      placeholder: 'The same as the control planes',
      kind: 'pick',
    },
    {
      variable: ROOT_VOLUME,
      label: 'Boot volume (GiB)',
      help: 'Boots each machine from a new Cinder volume. A flavor with no disk needs this.',
      placeholder: 'The flavor’s own disk',
      advanced: true,
    },
    {
      variable: 'OPENSTACK_VOLUME_TYPE',
      label: 'Volume type',
      help: 'For the volumes of the default StorageClass. An encrypted type encrypts them.',
      placeholder: 'Cinder’s default',
      advanced: true,
    },
    {
      variable: 'OPENSTACK_VOLUME_ZONE',
      label: 'Volume zone',
      help: 'Give it if Cinder’s zones are not named as Nova’s are. It is often nova.',
      placeholder: 'That of the pod’s machine',
      advanced: true,
    },
    {
      variable: 'OPENSTACK_SSH_KEY_NAME',
      label: 'Key pair',
      help: 'Its public key is put on every machine.',
      placeholder: 'None',
      kind: 'pick',
    },
  ],
  network: [
    {
      kind: 'pick',
      variable: 'OPENSTACK_EXTERNAL_NETWORK_ID',
      label: 'External network',
      help: 'The ID of the network that the router and the floating IP are on.',
      placeholder: 'The only one',
    },
    {
      kind: 'pick',
      variable: 'OPENSTACK_SUBNET_ID',
      label: 'Subnet',
      help: 'A new network is deleted with the cluster. One of yours is left in place.',
      placeholder: 'Create a new network',
    },
    {
      variable: 'OPENSTACK_API_SERVER_FRONT',
      label: 'In front of the API server',
      help: 'Without a load balancer, the cluster can have only one control plane.',
      kind: 'choice',
      choices: [
        { value: 'load-balancer', label: 'An Octavia load balancer' },
        { value: 'floating-ip', label: 'Only a floating IP' },
      ],
      default: 'load-balancer',
    },
    {
      kind: 'pick',
      variable: 'OPENSTACK_API_SERVER_FLOATING_IP',
      label: 'API server’s floating IP',
      help: 'One of yours outlives the cluster. Without a load balancer, an upgrade needs it.',
      placeholder: 'Allocate a new one',
      advanced: true,
    },
    {
      variable: 'OPENSTACK_DNS_NAMESERVERS',
      label: 'DNS servers',
      help: 'For a new network, with commas between them. Many clouds supply none.',
      placeholder: 'The cloud’s own',
    },
    {
      variable: 'OPENSTACK_NODE_CIDR',
      label: 'New subnet’s range',
      help: 'The machines’ addresses, in a new network.',
      default: '10.6.0.0/24',
      advanced: true,
    },
    {
      kind: 'pick',
      variable: 'OPENSTACK_ROUTER_ID',
      label: 'Router',
      help: 'The router of a subnet of yours. It is needed when only some ranges may reach the API server.',
      placeholder: 'None',
      advanced: true,
    },
  ],
});

export function nameservers(list = ''): string[] {
  return list.split(/[\s,]+/).filter(Boolean);
}

/** Glance reads what is before a colon as an operator. */
export function imageFilter({ variables: { OPENSTACK_IMAGE_NAME: name = '' } }: Answers): { name: string } {
  return { name: name.includes(':') ? `eq:${name}` : name };
}

/** Whether the API server's floating IP is the provider's, and on the control plane's own instance. */
export function holdsOwnAddress({ template, variables }: Answers): boolean {
  const { OPENSTACK_API_SERVER_FRONT: front, OPENSTACK_API_SERVER_FLOATING_IP: own } = variables;
  return !template && front === 'floating-ip' && !own;
}

export function whyControlPlaneIsFixed(answers: Answers): Pick<Failure, 'message' | 'remedy'> | undefined {
  if (!holdsOwnAddress(answers)) return undefined;
  return {
    message: `The provider deletes the floating IP of "${answers.name}" with its control plane, so that machine must stay the only one.`,
    remedy:
      'Make a new cluster with a load balancer, or with OPENSTACK_API_SERVER_FLOATING_IP. To renew this one’s certificates, run `kubeadm certs renew all` on its control plane and reboot it.',
  };
}

function authUrlProblem(text: string): string | undefined {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || text.includes('@') || url.search)
    return 'Give an address such as https://keystone.example.com:5000/v3, with no user or password in it.';
  return /\/v2\.0\/?$/.test(url.pathname) ? 'The provider needs version 3 of the identity API.' : undefined;
}

export function site({ template, variables }: Answers): SiteRange[] {
  return [
    ...(template || variables.OPENSTACK_SUBNET_ID
      ? []
      : siteRange('the machines’ subnet', variables.OPENSTACK_NODE_CIDR)),
    ...siteRange('Keystone’s address', URL.parse(variables.OPENSTACK_AUTH_URL ?? '')?.hostname),
    ...nameservers(variables.OPENSTACK_DNS_NAMESERVERS).map((at) => ({ what: 'a DNS server', at })),
  ];
}

/** A tag is one string there, which Slipway writes as `key=value`. */
function tagProblems({ tags = {} }: Answers): FieldProblem[] {
  return Object.entries(tags)
    .filter(
      ([key, value]) => key.includes('=') || /[,/]/.test(key + value) || key.length + value.length >= MAX_TAG_LENGTH,
    )
    .map(([key]) => ({
      field: `tags.${key}`,
      message: `On OpenStack, key=value has up to ${MAX_TAG_LENGTH} characters, with no comma or slash, and no = in the key.`,
    }));
}

function rangeProblems({ apiAllowedRanges = [], variables }: Answers): FieldProblem[] {
  if (apiAllowedRanges.length === 0) return [];
  if (variables.OPENSTACK_API_SERVER_FRONT === 'floating-ip') {
    const message =
      'Only a load balancer can limit who reaches the API server. Set OPENSTACK_API_SERVER_FRONT to load-balancer.';
    return [{ field: 'apiAllowedRanges', message }];
  }
  if (!variables.OPENSTACK_SUBNET_ID || variables.OPENSTACK_ROUTER_ID) return [];
  const message = 'The machines reach the API server from their router’s address, so apiAllowedRanges needs its ID.';
  return [{ field: 'variables.OPENSTACK_ROUTER_ID', message }];
}

export function problems(answers: Answers): FieldProblem[] {
  const { variables } = answers;
  const type = variables.OPENSTACK_AUTH_TYPE;
  const either = (name: string, id: string, what: string): FieldProblem[] =>
    variables[name] || variables[id] ? [] : [{ field: `variables.${name}`, message: `Give the ${what}’s name or ID.` }];
  return [
    ...(type === AUTH_TYPES.password || type === AUTH_TYPES.name
      ? either('OPENSTACK_USERNAME', 'OPENSTACK_USER_ID', 'user')
      : []),
    ...(type === AUTH_TYPES.password ? either('OPENSTACK_PROJECT_NAME', 'OPENSTACK_PROJECT_ID', 'project') : []),
    ...tagProblems(answers),
    ...rangeProblems(answers),
    ...brokenRules(answers, {
      OPENSTACK_AUTH_URL: authUrlProblem,
      OPENSTACK_CACERT: certificatesProblem,
      [ROOT_VOLUME]: wholeNumber(1, 65_536),
      OPENSTACK_EXTERNAL_NETWORK_ID: matching(
        UUID,
        'Give the network’s ID, which `openstack network list --external` shows.',
      ),
      OPENSTACK_SUBNET_ID: matching(UUID, 'Give the subnet’s ID, which `openstack subnet list` shows.'),
      OPENSTACK_ROUTER_ID: variables.OPENSTACK_SUBNET_ID
        ? matching(UUID, 'Give the router’s ID, which `openstack router list` shows.')
        : () => 'A new network gets its own router. Leave this out, or give OPENSTACK_SUBNET_ID.',
      OPENSTACK_API_SERVER_FLOATING_IP: (address) => (isIPv4(address) ? undefined : 'Give an IPv4 address.'),
      OPENSTACK_DNS_NAMESERVERS(list) {
        if (variables.OPENSTACK_SUBNET_ID) return 'A subnet of yours keeps its own DNS servers. Leave this out.';
        return nameservers(list).every((one) => isIPv4(one))
          ? undefined
          : 'Give IPv4 addresses, with commas between them.';
      },
      OPENSTACK_NODE_CIDR: (cidr) => (isRange(cidr) ? undefined : 'Give an IPv4 range such as 10.6.0.0/24.'),
      OPENSTACK_API_SERVER_FRONT: (front) =>
        front === 'floating-ip' && answers.controlPlanes > 1
          ? 'Several control planes need a load balancer.'
          : undefined,
    }),
  ];
}
