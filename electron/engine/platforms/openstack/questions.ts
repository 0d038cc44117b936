import { isIPv4 } from 'node:net';
import type { Answers, FieldProblem } from '../../../../shared/common/answers.ts';
import { bySection } from '../../../../shared/common/platforms.ts';
import { brokenRules, certificatesProblem, matching, wholeNumber } from '../cloud/answer-rules.ts';
import type { SiteRange } from '../account.ts';
import { siteRange } from '../cloud/site.ts';
import { isRange } from '../ranges.ts';
import { ACCOUNT_QUESTIONS, AUTH_TYPES } from './account-questions.ts';

export const QUESTIONS = bySection({
  account: ACCOUNT_QUESTIONS,
  place: [
    {
      variable: 'OPENSTACK_FAILURE_DOMAIN',
      label: 'Workers’ availability zone',
      help: 'Control planes are spread over all zones.',
      placeholder: 'Nova chooses',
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
      variable: 'OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR',
      label: 'Control plane flavor',
      help: 'At least 2 vCPUs and 2 GB of memory.',
      placeholder: 'm1.medium',
      required: true,
      kind: 'pick',
    },
    {
      variable: 'OPENSTACK_NODE_MACHINE_FLAVOR',
      label: 'Worker flavor',
      help: 'The size of each worker.',
      placeholder: 'The same as the control planes',
      kind: 'pick',
    },
    {
      variable: 'OPENSTACK_ROOT_VOLUME_GIB',
      label: 'Boot volume (GiB)',
      help: 'Boots each machine from a new Cinder volume. A flavor with no disk needs this.',
      placeholder: 'The flavor’s own disk',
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
      variable: 'OPENSTACK_DNS_NAMESERVERS',
      label: 'DNS servers',
      help: 'For the machines, with commas between them.',
      placeholder: 'The cloud’s own',
    },
    {
      variable: 'OPENSTACK_NODE_CIDR',
      label: 'Machine subnet',
      help: 'The range of the new subnet that the machines are in.',
      default: '10.6.0.0/24',
      advanced: true,
    },
  ],
});

export function nameservers(list = ''): string[] {
  return list.split(/[\s,]+/).filter(Boolean);
}

function authUrlProblem(text: string): string | undefined {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || text.includes('@') || url.search)
    return 'Give an address such as https://keystone.example.com:5000/v3, with no user or password in it.';
  return /\/v2\.0\/?$/.test(url.pathname) ? 'The provider needs version 3 of the identity API.' : undefined;
}

export function site({ template, variables }: Answers): SiteRange[] {
  return [
    ...(template ? [] : siteRange('the machines’ subnet', variables.OPENSTACK_NODE_CIDR)),
    ...siteRange('Keystone’s address', URL.parse(variables.OPENSTACK_AUTH_URL ?? '')?.hostname),
    ...nameservers(variables.OPENSTACK_DNS_NAMESERVERS).map((at) => ({ what: 'a DNS server', at })),
  ];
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
    ...brokenRules(answers, {
      OPENSTACK_AUTH_URL: authUrlProblem,
      OPENSTACK_CACERT: certificatesProblem,
      OPENSTACK_ROOT_VOLUME_GIB: wholeNumber(1, 65_536),
      OPENSTACK_EXTERNAL_NETWORK_ID: matching(
        /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i,
        'Give the network’s ID, which `openstack network list --external` shows.',
      ),
      OPENSTACK_DNS_NAMESERVERS: (list) =>
        nameservers(list).every((one) => isIPv4(one)) ? undefined : 'Give IPv4 addresses, with commas between them.',
      OPENSTACK_NODE_CIDR: (cidr) => (isRange(cidr) ? undefined : 'Give an IPv4 range such as 10.6.0.0/24.'),
      OPENSTACK_API_SERVER_FRONT: (front) =>
        front === 'floating-ip' && answers.controlPlanes > 1
          ? 'Several control planes need a load balancer.'
          : undefined,
    }),
  ];
}
