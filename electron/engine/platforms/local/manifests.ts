import type { Answers } from '../../../../shared/common/answers.ts';
import { CLUSTER, CLUSTER_NAMESPACE, type ContractReference } from '../../../../shared/node/kube/cluster-api.ts';
import { groupOf, type Kind, type Manifest } from '../../../../shared/node/kube/objects.ts';
import { LOOPBACK } from '../../../../shared/node/process/ports.ts';
import { LOCAL_CLUSTER, LOCAL_CONTROL_PLANE } from './crds.ts';
import { DEFAULT_POD_CIDR, DEFAULT_SERVICE_CIDR } from './network.ts';

export function localManifests({ name, kubernetesVersion, workers, variables }: Answers): Manifest[] {
  const { API_PORT, POD_CIDR = DEFAULT_POD_CIDR, SERVICE_CIDR = DEFAULT_SERVICE_CIDR } = variables;
  const metadata = { name, namespace: CLUSTER_NAMESPACE };
  const refTo = (kind: Kind): ContractReference => ({ apiGroup: groupOf(kind), kind: kind.kind, name });
  const endpoint = API_PORT ? { controlPlaneEndpoint: { host: LOOPBACK, port: Number(API_PORT) } } : {};
  return [
    { ...LOCAL_CLUSTER, metadata, spec: { nodes: workers, ...endpoint } },
    { ...LOCAL_CONTROL_PLANE, metadata, spec: { version: kubernetesVersion } },
    {
      ...CLUSTER,
      metadata,
      spec: {
        clusterNetwork: { pods: { cidrBlocks: [POD_CIDR] }, services: { cidrBlocks: [SERVICE_CIDR] } },
        infrastructureRef: refTo(LOCAL_CLUSTER),
        controlPlaneRef: refTo(LOCAL_CONTROL_PLANE),
      },
    },
  ];
}
