// Where a cloud has no load balancer, kube-vip holds the API server's address on one of the control planes.
import { type Answers, free, type PlannedResource } from '../../../../shared/common/answers.ts';
import type { WrittenQuestion } from '../../../../shared/common/platforms.ts';
import { isHost, type Rule, wholeNumber } from './answer-rules.ts';
import type { SiteRange } from '../account.ts';
import { siteRange } from './site.ts';

export const VIRTUAL_IP_QUESTIONS: WrittenQuestion[] = [
  {
    variable: 'CONTROL_PLANE_ENDPOINT_IP',
    label: 'API server address',
    help: 'An unused address in the machines’ network, outside its DHCP range. This computer must be able to reach it.',
    placeholder: '10.0.0.50',
    required: true,
  },
  {
    variable: 'CONTROL_PLANE_ENDPOINT_PORT',
    label: 'API server port',
    help: 'The port that the API server listens on.',
    default: '6443',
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

/** The address lies in the machines' network. */
export function virtualIpSite(answers: Answers): SiteRange[] {
  return siteRange('the API server’s address', endpointOf(answers).host);
}
