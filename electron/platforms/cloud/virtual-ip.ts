// Where a cloud has no load balancer, kube-vip holds the API server's address on one of the control planes.
import ipaddr from 'ipaddr.js';
import type { Answers, PlannedResource } from '../../../shared/answers.ts';
import type { CheckResult } from '../../../shared/checks.ts';
import type { Question } from '../../../shared/platforms.ts';
import { isHost, type Rule, wholeNumber } from './answer-rules.ts';
import { free } from './planned.ts';

export const VIRTUAL_IP_QUESTIONS: Question[] = [
  {
    variable: 'CONTROL_PLANE_ENDPOINT_IP',
    label: 'API server address',
    help: 'An unused address in the machines’ network, outside its DHCP range. This computer must be able to reach it.',
    placeholder: '10.0.0.50',
    required: true,
    section: 'network',
    advanced: false,
  },
  {
    variable: 'CONTROL_PLANE_ENDPOINT_PORT',
    label: 'API server port',
    help: 'The port that the API server listens on.',
    placeholder: '',
    default: '6443',
    section: 'network',
    advanced: true,
  },
];

export const VIRTUAL_IP_RULES: Record<string, Rule> = {
  CONTROL_PLANE_ENDPOINT_IP: (value) =>
    isHost(value) ? undefined : 'Give one address with no port or prefix length, such as 10.0.0.50.',
  CONTROL_PLANE_ENDPOINT_PORT: wholeNumber(1, 65_535),
};

export function endpointOf({ variables }: Answers): { host: string; port: number } {
  return { host: variables.CONTROL_PLANE_ENDPOINT_IP ?? '', port: Number(variables.CONTROL_PLANE_ENDPOINT_PORT) };
}

export function plannedVirtualIp(answers: Answers): PlannedResource {
  const { host, port } = endpointOf(answers);
  return free('Virtual IP address', 1, `${host}, port ${port}, held by kube-vip`);
}

/** The address is all that we know of the machines' network. */
export function virtualIpChecks(answers: Answers): CheckResult[] {
  const { host } = endpointOf(answers);
  if (answers.template || !ipaddr.IPv4.isValidFourPartDecimal(host)) return [];
  return Object.entries({ POD_CIDR: 'pod', SERVICE_CIDR: 'Service' }).flatMap(([variable, what]): CheckResult[] => {
    const range = answers.variables[variable] ?? '';
    if (!ipaddr.IPv4.isValidCIDR(range) || !ipaddr.IPv4.parse(host).match(ipaddr.IPv4.parseCIDR(range))) return [];
    return [
      {
        id: `${what.toLowerCase()}-network`,
        title: 'Network ranges',
        status: 'warn',
        detail: `${host} lies inside the ${what} network, ${range}, so pods may not reach the machines’ own network.`,
        fix: `Set ${variable} to a range that your site does not use.`,
        field: `variables.${variable}`,
      },
    ];
  });
}
