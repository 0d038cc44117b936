// What the provider's security groups let in, where its defaults will not do.
import type { Answers } from '../../../../shared/common/answers.ts';
import { type PodNetwork, podNetworkOf } from '../kubeadm/questions.ts';
import { DEFAULT_VPC_CIDR } from './questions.ts';

const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10'];

interface Rule {
  description: string;
  protocol: string;
  fromPort: number;
  toPort: number;
  cidrBlocks?: string[];
}

function onPort(description: string, protocol: string, port: number): Rule {
  return { description, protocol, fromPort: port, toPort: port };
}

/** Between the cluster's own nodes. */
const POD_NETWORK_RULES: Record<PodNetwork, Rule[]> = {
  calico: [
    onPort('bgp (calico)', 'tcp', 179),
    { description: 'IP-in-IP (calico)', protocol: '4', fromPort: -1, toPort: 65_535 },
  ],
  flannel: [onPort('VXLAN (flannel)', 'udp', 8472)],
  none: [onPort('Any pod network', '-1', -1)],
};

/** Fields of the AWSCluster's `network`. By default the provider opens NodePorts to every address, and SSH to none. */
export function nodeRules(answers: Answers): object {
  const { AWS_VPC_ID, AWS_VPC_CIDR = DEFAULT_VPC_CIDR, AWS_SSH_KEY_NAME } = answers.variables;
  // The answers do not hold the ranges of a VPC of the user's.
  const inside = AWS_VPC_ID ? PRIVATE_RANGES : [AWS_VPC_CIDR];
  return {
    cni: { cniIngressRules: POD_NETWORK_RULES[podNetworkOf(answers)] },
    nodePortIngressRuleCidrBlocks: inside,
    additionalNodeIngressRules: AWS_SSH_KEY_NAME ? [{ ...onPort('SSH', 'tcp', 22), cidrBlocks: inside }] : undefined,
  };
}

/**
 * The provider adds a rule for the nodes: their NAT gateways' addresses, or the VPC's range for an internal balancer.
 * AWS refuses a range that comes twice, and the provider drops a rule of ours only if it is exactly like its own.
 */
export function apiServerRules({ apiAllowedRanges }: Answers): Rule[] | undefined {
  if (!apiAllowedRanges?.length) return undefined;
  return [...new Set(apiAllowedRanges)].map((range) => ({
    ...onPort('Kubernetes API', 'tcp', 6443),
    cidrBlocks: [range],
  }));
}
