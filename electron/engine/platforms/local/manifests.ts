import type { Answers } from '../../../../shared/common/answers.ts';
import { CLUSTER, CLUSTER_NAMESPACE, type ContractReference } from '../../../../shared/node/kube/cluster-api.ts';
import { groupOf, type Kind, type Manifest } from '../../../../shared/node/kube/objects.ts';
import { LOOPBACK } from '../../../../shared/node/process/ports.ts';
import { LOCAL_CLUSTER, LOCAL_CONTROL_PLANE } from './crds.ts';
import type { MachineSettings } from './host/machine-files.ts';
import { DEFAULT_POD_CIDR, DEFAULT_SERVICE_CIDR } from './network.ts';

export function machineSettings({ name, workers, variables }: Answers): MachineSettings {
  const { API_PORT, POD_CIDR = DEFAULT_POD_CIDR, SERVICE_CIDR = DEFAULT_SERVICE_CIDR } = variables;
  const port = API_PORT ? Number(API_PORT) : undefined;
  return { name, nodes: workers, podCidr: POD_CIDR, serviceCidr: SERVICE_CIDR, port };
}

export function localManifests(answers: Answers): Manifest[] {
  const { name, nodes, podCidr, serviceCidr, port } = machineSettings(answers);
  const metadata = { name, namespace: CLUSTER_NAMESPACE };
  const refTo = (kind: Kind): ContractReference => ({ apiGroup: groupOf(kind), kind: kind.kind, name });
  const endpoint = port ? { controlPlaneEndpoint: { host: LOOPBACK, port } } : {};
  return [
    { ...LOCAL_CLUSTER, metadata, spec: { nodes, ...endpoint } },
    { ...LOCAL_CONTROL_PLANE, metadata, spec: { version: answers.kubernetesVersion } },
    {
      ...CLUSTER,
      metadata,
      spec: {
        clusterNetwork: { pods: { cidrBlocks: [podCidr] }, services: { cidrBlocks: [serviceCidr] } },
        infrastructureRef: refTo(LOCAL_CLUSTER),
        controlPlaneRef: refTo(LOCAL_CONTROL_PLANE),
      },
    },
  ];
}
