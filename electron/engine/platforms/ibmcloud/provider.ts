import { type Answers, billed, free, type Plan } from '../../../../shared/common/answers.ts';
import { billedByPool } from '../../../../shared/common/pools.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import type { Provider } from '../platform.ts';
import { kubeadmCluster } from '../kubeadm/cluster.ts';
import { ibmManager } from '../ibm/manager.ts';
import { addons } from './addons.ts';
import { bootVolumeVariable, HONOURS, vpcOf } from './questions.ts';

const apiVersion = 'infrastructure.cluster.x-k8s.io/v1beta2';

const zoneOf = ({ variables }: Answers): string => variables.IBMVPC_ZONE ?? `${variables.IBMVPC_REGION}-1`;

async function template(answers: Answers): Promise<Manifest[]> {
  const { name, variables } = answers;
  const zone = zoneOf(answers);
  const machine = (own: Answers['variables'], isControlPlane: boolean): Record<string, unknown> => ({
    zone,
    profile: own.IBMVPC_PROFILE,
    image: { name: own.IBMVPC_IMAGE_NAME },
    bootVolume: { sizeGiB: Number(own[bootVolumeVariable(isControlPlane)]) },
    sshKeys: variables.IBMVPC_SSHKEY_NAME && [{ name: variables.IBMVPC_SSHKEY_NAME }],
  });
  return kubeadmCluster(answers, {
    honours: HONOURS,
    infrastructure: {
      apiVersion,
      kind: 'IBMVPCCluster',
      spec: {
        region: variables.IBMVPC_REGION,
        zone,
        resourceGroup: variables.IBMVPC_RESOURCEGROUP,
        vpc: vpcOf(answers),
        controlPlaneLoadBalancer: { name: `${name}-load-balancer` },
      },
    },
    machineTemplate: { apiVersion, kind: 'IBMVPCMachineTemplate' },
    controlPlane: { machine: machine(variables, true) },
    workers: (pool) => ({ machine: machine(pool.variables, false) }),
    node: { name: '{{ v1.local_hostname }}' },
  });
}

function plan(answers: Answers): Plan {
  const { controlPlanes, variables } = answers;
  const instance = (own: Answers['variables'], isControlPlane: boolean): string =>
    `${own.IBMVPC_PROFILE} in ${zoneOf(answers)}, with a ${own[bootVolumeVariable(isControlPlane)]} GiB boot volume`;
  const resources = [
    billed('Control plane instance', controlPlanes, instance(variables, true)),
    ...billedByPool('Worker instance', answers, HONOURS, (pool) => instance(pool.variables, false)),
    billed('Load balancer', 1, 'Public, for the API server'),
    billed('Public gateway', 1, 'With a floating IP address, for outbound traffic'),
    free('VPC', 1, `${vpcOf(answers)}, with one subnet and a security group rule for the API server`),
  ];
  return { resources, addons: [], mustAdd: [] };
}

export const provider: Provider = { ...ibmManager, template, addons, plan };
