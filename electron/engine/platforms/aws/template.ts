import { type Answers, billed, free, type Plan, type PlannedResource } from '../../../../shared/common/answers.ts';
import { billedByPool, resolvedPools } from '../../../../shared/common/pools.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { kubeadmCluster, type MachineRole } from '../kubeadm/cluster.ts';
import { apiServerRules, nodeRules } from './firewall.ts';
import { subnetIdsOf, zoneCountOf } from './problems.ts';
import { DEFAULT_VPC_CIDR, HONOURS } from './questions.ts';

const apiVersion = 'infrastructure.cluster.x-k8s.io/v1beta2';

function networkOf(answers: Answers): object {
  const { AWS_VPC_ID, AWS_VPC_CIDR } = answers.variables;
  if (AWS_VPC_ID) return { vpc: { id: AWS_VPC_ID }, subnets: subnetIdsOf(answers).map((id) => ({ id })) };
  return { vpc: { cidrBlock: AWS_VPC_CIDR, availabilityZoneUsageLimit: zoneCountOf(answers) } };
}

export async function template(answers: Answers): Promise<Manifest[]> {
  const { variables } = answers;
  const { AWS_REGION: region = '' } = variables;
  // Left out, it would mean the key pair named "default".
  const sshKeyName = variables.AWS_SSH_KEY_NAME ?? '';
  const role = ({ AWS_AMI_ID: image, AWS_ROOT_VOLUME_GIB: size }: Answers['variables'], own: object): MachineRole => ({
    machine: {
      ...own,
      sshKeyName,
      ami: image ? { id: image } : undefined,
      rootVolume: { size: Number(size), type: 'gp3', encrypted: true },
      // A pod is one hop further than its node: a storage driver's, or the provider's own after a move to itself.
      instanceMetadataOptions: { httpTokens: 'required', httpPutResponseHopLimit: 2 },
    },
  });
  return kubeadmCluster(answers, {
    honours: HONOURS,
    infrastructure: {
      apiVersion,
      kind: 'AWSCluster',
      spec: {
        region,
        sshKeyName,
        // The provider passes them on to the machines and their volumes.
        additionalTags: answers.tags,
        network: { ...networkOf(answers), ...nodeRules(answers) },
        controlPlaneLoadBalancer: {
          loadBalancerType: 'nlb',
          healthCheckProtocol: 'HTTPS',
          scheme: variables.AWS_LOAD_BALANCER_SCHEME,
          // Otherwise its address in a zone with no control plane leads nowhere.
          crossZoneLoadBalancing: true,
          ingressRules: apiServerRules(answers),
        },
      },
    },
    machineTemplate: { apiVersion, kind: 'AWSMachineTemplate' },
    controlPlane: role(variables, {
      instanceType: variables.AWS_CONTROL_PLANE_MACHINE_TYPE,
      iamInstanceProfile: variables.AWS_CONTROL_PLANE_INSTANCE_PROFILE,
    }),
    workers: (pool) =>
      role(pool.variables, {
        instanceType: pool.machineType,
        iamInstanceProfile: pool.variables.AWS_NODE_INSTANCE_PROFILE,
        // With no price, the limit is the on-demand price.
        spotMarketOptions: pool.spot ? {} : undefined,
      }),
    node: { name: '{{ ds.meta_data.local_hostname }}' },
    // The nodes' names and the API server's load balancer.
    noProxy: ['.internal', `.elb.${region}.amazonaws.com${region.startsWith('cn-') ? '.cn' : ''}`],
  });
}

function rootVolumes(answers: Answers): PlannedResource[] {
  const controlPlane = { size: answers.controlPlanes, diskGiB: Number(answers.variables.AWS_ROOT_VOLUME_GIB) };
  const bySize = Map.groupBy([controlPlane, ...resolvedPools(answers, HONOURS)], ({ diskGiB }) => diskGiB);
  return [...bySize].map(([diskGiB, groups]) =>
    billed(
      bySize.size > 1 ? `EBS root volume of ${diskGiB} GiB` : 'EBS root volume',
      groups.reduce((sum, { size }) => sum + size, 0),
      `${diskGiB} GiB each, gp3, encrypted`,
    ),
  );
}

export function plan(answers: Answers): Plan {
  const { variables, controlPlanes, workers } = answers;
  const { AWS_REGION: region, AWS_VPC_ID: vpc } = variables;
  const machines = controlPlanes + workers;
  const isPublic = variables.AWS_LOAD_BALANCER_SCHEME !== 'internal';
  // In a VPC of the user's, each zone has a private and a public subnet.
  const zones = vpc ? Math.ceil(subnetIdsOf(answers).length / 2) : zoneCountOf(answers);
  const newNetwork = [
    billed('NAT gateway', zones, 'One in each zone (AWS_ZONE_COUNT), by the hour and by the gigabyte'),
    billed('Elastic IP address', zones, 'One for each NAT gateway'),
    free('VPC', 1, `${variables.AWS_VPC_CIDR ?? DEFAULT_VPC_CIDR}, with an internet gateway`),
    free('Subnet', 2 * zones, 'A private and a public one in each zone, with their route tables'),
  ];
  const resources = [
    billed('Control plane instance', controlPlanes, `${variables.AWS_CONTROL_PLANE_MACHINE_TYPE} in ${region}`),
    ...billedByPool('Worker instance', answers, HONOURS, ({ machineType }) => `${machineType} in ${region}`),
    ...rootVolumes(answers),
    billed('Network load balancer', 1, `For the API server, ${isPublic ? 'internet-facing' : 'internal'}`),
    billed('Public IPv4 address', isPublic ? zones : 0, 'One for the load balancer in each zone'),
    billed('Secrets Manager secret', machines, 'An instance’s boot data, in one or more parts, until it has joined'),
    ...(vpc ? [] : newNetwork),
    free('Security group', 4, vpc ? `In your VPC, ${vpc}` : 'For the instances and load balancers'),
  ];
  return {
    resources,
    addons: [],
    mustAdd: [],
  };
}
