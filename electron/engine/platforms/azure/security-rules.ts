// Who may reach the control planes. The provider opens ports 22 and 6443 to the internet unless a rule names them.
import type { Answers } from '../../../../shared/common/answers.ts';

export const API_PORT = 6443;
const SSH_PORT = 22;

export interface SecurityRule extends Record<string, unknown> {
  name: string;
}

function inbound(name: string, description: string, priority: number, port: number, source: string): SecurityRule {
  const ends = { source, sourcePorts: '*', destination: '*', destinationPorts: String(port) };
  return { name, description, priority, action: 'Allow', direction: 'Inbound', protocol: 'Tcp', ...ends };
}

/** A rule for each source, since Azure refuses one whose sources overlap. */
function allowing(name: string, what: string, first: number, port: number, sources: readonly string[]): SecurityRule[] {
  return sources.map((source, index) => inbound(`${name}_${index + 1}`, `Allow ${what}`, first + index, port, source));
}

export function controlPlaneRules({ apiAllowedRanges: ranges = [], variables }: Answers): SecurityRule[] {
  const ssh = variables.AZURE_SSH_PUBLIC_KEY_B64
    ? allowing('allow_ssh', 'SSH', 2300, SSH_PORT, ranges)
    : [{ ...inbound('deny_ssh', 'Deny SSH', 2200, SSH_PORT, '*'), action: 'Deny' }];
  return [...ssh, ...allowing('allow_apiserver', 'the API server', 2400, API_PORT, ranges)];
}

export function ownAddressRules(addresses: readonly string[]): SecurityRule[] {
  return allowing('allow_apiserver_nodes', 'the nodes', 2500, API_PORT, addresses);
}
