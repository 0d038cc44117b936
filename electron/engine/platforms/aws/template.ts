import type { Answers } from '../../../../shared/common/answers.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { calico, embeddedObjects, resourceSet, upstreamObjects } from '../../addons/upstream.ts';
import { kubeadmCluster, type MachineRole } from '../kubeadm/cluster.ts';
import { subnetIdsOf, zoneCountOf } from './network.ts';

const apiVersion = 'infrastructure.cluster.x-k8s.io/v1beta2';

/** The provider's default security groups already let Calico's traffic through. */
function networkOf(answers: Answers): object {
  const { AWS_VPC_ID, AWS_VPC_CIDR } = answers.variables;
  if (AWS_VPC_ID) return { vpc: { id: AWS_VPC_ID }, subnets: subnetIdsOf(answers).map((id) => ({ id })) };
  return { vpc: { cidrBlock: AWS_VPC_CIDR, availabilityZoneUsageLimit: zoneCountOf(answers) } };
}

async function addons(answers: Answers): Promise<Manifest[]> {
  const upstream = await upstreamObjects('aws', 'templates/cluster-template.yaml');
  return [
    ...resourceSet(answers, 'calico', await calico(answers)),
    ...resourceSet(answers, 'cloud-controller', embeddedObjects(upstream, 'cloud-controller-manager-addon')),
  ];
}

export async function awsTemplate(answers: Answers): Promise<Manifest[]> {
  const { variables } = answers;
  const { AWS_AMI_ID: image, AWS_ROOT_VOLUME_GIB: size } = variables;
  // Left out, it would mean the key pair named "default".
  const sshKeyName = variables.AWS_SSH_KEY_NAME ?? '';
  const role = (instanceType?: string, iamInstanceProfile?: string): MachineRole => ({
    machine: {
      instanceType,
      iamInstanceProfile,
      sshKeyName,
      ami: image ? { id: image } : undefined,
      rootVolume: { size: Number(size), type: 'gp3', encrypted: true },
      // A pod is one hop further than its node: a storage driver's, or the provider's own after a move to itself.
      instanceMetadataOptions: { httpTokens: 'required', httpPutResponseHopLimit: 2 },
    },
  });
  const cluster = await kubeadmCluster(answers, {
    infrastructure: {
      apiVersion,
      kind: 'AWSCluster',
      spec: {
        region: variables.AWS_REGION,
        sshKeyName,
        network: networkOf(answers),
        controlPlaneLoadBalancer: {
          loadBalancerType: 'nlb',
          healthCheckProtocol: 'HTTPS',
          scheme: variables.AWS_LOAD_BALANCER_SCHEME,
        },
      },
    },
    machineTemplate: { apiVersion, kind: 'AWSMachineTemplate' },
    controlPlane: role(variables.AWS_CONTROL_PLANE_MACHINE_TYPE, variables.AWS_CONTROL_PLANE_INSTANCE_PROFILE),
    workers: role(variables.AWS_NODE_MACHINE_TYPE, variables.AWS_NODE_INSTANCE_PROFILE),
    node: { name: '{{ ds.meta_data.local_hostname }}' },
  });
  return [...(await addons(answers)), ...cluster];
}
