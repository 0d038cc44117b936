import { type Answers, billed, type Plan } from '../../../../shared/common/answers.ts';
import { billedByPool } from '../../../../shared/common/pools.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import type { Provider } from '../platform.ts';
import { KUBE_VIP, kubeadmConfigsIn } from '../cloud/kube-vip.ts';
import { ibmManager } from '../ibm/manager.ts';
import { kubeadmCluster } from '../kubeadm/cluster.ts';
import { addons, upstreamTemplate } from './addons.ts';
import { HONOURS, type Role } from './questions.ts';

const apiVersion = 'infrastructure.cluster.x-k8s.io/v1beta3';
const PORT = 6443;

interface Config {
  files?: object[];
  preKubeadmCommands: string[];
}

function machine(variables: Answers['variables'], role: Role): Record<string, unknown> {
  return {
    serviceInstance: { id: variables.IBMPOWERVS_SERVICE_INSTANCE_ID },
    network: { name: variables.IBMPOWERVS_NETWORK_NAME },
    image: { name: variables.IBMPOWERVS_IMAGE_NAME },
    sshKey: variables.IBMPOWERVS_SSHKEY_NAME,
    systemType: variables[`IBMPOWERVS_${role}_SYSTYPE`],
    processorType: variables[`IBMPOWERVS_${role}_PROCTYPE`],
    processors: variables[`IBMPOWERVS_${role}_PROCESSORS`],
    memoryGiB: Number(variables[`IBMPOWERVS_${role}_MEMORY`]),
  };
}

async function template(answers: Answers): Promise<Manifest[]> {
  const { IBMPOWERVS_SERVICE_INSTANCE_ID, IBMPOWERVS_NETWORK_NAME, IBMPOWERVS_VIP, IBMPOWERVS_VIP_EXTERNAL } =
    answers.variables;
  // kube-vip and the commands that name each machine are upstream's own. Its kubelet settings turn disk eviction off.
  const { controlPlane, workers } = kubeadmConfigsIn<Config>(await upstreamTemplate(answers));
  const configOf = ({ files, preKubeadmCommands }: Config): Record<string, unknown> => ({ files, preKubeadmCommands });

  return kubeadmCluster(answers, {
    honours: HONOURS,
    infrastructure: {
      apiVersion,
      kind: 'IBMPowerVSCluster',
      spec: {
        serviceInstance: { id: IBMPOWERVS_SERVICE_INSTANCE_ID },
        network: { name: IBMPOWERVS_NETWORK_NAME },
        controlPlaneEndpoint: { host: IBMPOWERVS_VIP_EXTERNAL, port: PORT },
      },
    },
    machineTemplate: { apiVersion, kind: 'IBMPowerVSMachineTemplate' },
    controlPlane: { machine: machine(answers.variables, 'CONTROL_PLANE'), config: configOf(controlPlane) },
    workers: (pool) => ({ machine: machine(pool.variables, 'COMPUTE'), config: configOf(workers) }),
    node: { name: '{{ v1.local_hostname }}' },
    joinEndpoint: `${IBMPOWERVS_VIP}:${PORT}`,
    clusterConfiguration: {
      controlPlaneEndpoint: `${IBMPOWERVS_VIP}:${PORT}`,
      apiServer: { certSANs: [...new Set([IBMPOWERVS_VIP, IBMPOWERVS_VIP_EXTERNAL])] },
    },
  });
}

function plan(answers: Answers): Plan {
  const { controlPlanes, workers } = answers;
  const server = (variables: Answers['variables'], role: Role): string => {
    const size = (part: string): string => variables[`IBMPOWERVS_${role}_${part}`] ?? '';
    const cores = `${size('PROCESSORS')} ${size('PROCTYPE').toLowerCase()} cores`;
    return `${size('SYSTYPE')} in ${variables.IBMPOWERVS_ZONE}, ${cores}, ${size('MEMORY')} GiB`;
  };
  const resources = [
    billed('Control plane virtual server', controlPlanes, server(answers.variables, 'CONTROL_PLANE')),
    ...billedByPool('Worker virtual server', answers, HONOURS, (pool) => server(pool.variables, 'COMPUTE')),
    billed('Boot volume', controlPlanes + workers, 'Each the size of the image'),
  ];
  return { resources, addons: [KUBE_VIP], mustAdd: [] };
}

export const provider: Provider = { ...ibmManager, template, addons, plan };
