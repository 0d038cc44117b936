import type { Answers, Plan } from '../../../../shared/common/answers.ts';
import { CALICO } from '../../addons/upstream.ts';
import { billed, free } from '../cloud/planned.ts';
import { subnetIdsOf, zoneCountOf } from './network.ts';
import { DEFAULT_VPC_CIDR } from './questions.ts';

export function awsPlan(answers: Answers): Plan {
  const { variables, controlPlanes, workers } = answers;
  const { AWS_REGION: region, AWS_VPC_ID: vpc, AWS_ROOT_VOLUME_GIB: size } = variables;
  const machines = controlPlanes + workers;
  const isPublic = variables.AWS_LOAD_BALANCER_SCHEME !== 'internal';
  // In a VPC of the user's, each zone has a private and a public subnet.
  const zones = vpc ? Math.ceil(subnetIdsOf(answers).length / 2) : zoneCountOf(answers);
  const newNetwork = [
    billed('NAT gateway', zones, 'One in each zone, by the hour and by the gigabyte'),
    billed('Elastic IP address', zones, 'One for each NAT gateway'),
    free('VPC', 1, `${variables.AWS_VPC_CIDR ?? DEFAULT_VPC_CIDR}, with an internet gateway`),
    free('Subnet', 2 * zones, 'A private and a public one in each zone, with their route tables'),
  ];
  const resources = [
    billed('Control plane instance', controlPlanes, `${variables.AWS_CONTROL_PLANE_MACHINE_TYPE} in ${region}`),
    billed('Worker instance', workers, `${variables.AWS_NODE_MACHINE_TYPE} in ${region}`),
    billed('EBS root volume', machines, `${size} GiB each, gp3, encrypted`),
    billed('Network load balancer', 1, `For the API server, ${isPublic ? 'internet-facing' : 'internal'}`),
    billed('Public IPv4 address', isPublic ? zones : 0, 'One for the load balancer in each zone'),
    billed('Secrets Manager secret', machines, 'An instance’s boot data, in one or more parts, until it has joined'),
    ...(vpc ? [] : newNetwork),
    free('Security group', 4, vpc ? `In your VPC, ${vpc}` : 'For the instances and load balancers'),
  ];
  return {
    resources,
    addons: [CALICO, 'AWS cloud controller manager'],
    mustAdd: ['Persistent volumes need the Amazon EBS CSI driver and a StorageClass, which you must add.'],
  };
}
