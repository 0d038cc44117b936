// What the pod network needs of the two security groups that the provider makes.
import type { Answers } from '../../../../shared/common/answers.ts';
import { podNetworkOf } from '../kubeadm/questions.ts';

const VXLAN = { calico: { name: 'VXLAN (Calico)', port: 4789 }, flannel: { name: 'VXLAN (flannel)', port: 8472 } };

export function managedSecurityGroups(answers: Answers): Record<string, unknown> {
  const network = podNetworkOf(answers);
  if (network === 'none') return { allowAllInClusterTraffic: true };
  const { name, port } = VXLAN[network];
  const rule = {
    name,
    direction: 'ingress',
    etherType: 'IPv4',
    protocol: 'udp',
    portRangeMin: port,
    portRangeMax: port,
    remoteManagedGroups: ['controlplane', 'worker'],
  };
  return { allNodesSecurityGroupRules: [rule] };
}

/** In both groups together, with the provider's own. */
export function ruleCount(answers: Answers): number {
  return podNetworkOf(answers) === 'none' ? 15 : 20;
}
