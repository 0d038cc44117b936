import { type Answers, billed, type Plan, type PlannedResource } from '../../../../shared/common/answers.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import type { Provider } from '../platform.ts';
import { KUBE_VIP, kubeadmConfigsIn } from '../cloud/kube-vip.ts';
import { ibmManager } from '../ibm/manager.ts';
import { kubeadmCluster } from '../kubeadm/cluster.ts';
import { addons, upstreamTemplate } from './addons.ts';
import { type Role, ROLES } from './questions.ts';

const apiVersion = 'infrastructure.cluster.x-k8s.io/v1beta3';
const PORT = 6443;

interface Config {
  files?: object[];
  preKubeadmCommands: string[];
  initConfiguration?: object;
  joinConfiguration: object;
}

function machine({ variables }: Answers, role: Role): Record<string, unknown> {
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
  // kube-vip, the commands that name each machine, and joining by the internal address are upstream's own.
  const { controlPlane, workers } = kubeadmConfigsIn<Config>(await upstreamTemplate(answers));
  const configOf = (config: Config): Record<string, unknown> => {
    const { files, preKubeadmCommands, initConfiguration, joinConfiguration } = config;
    return { files, preKubeadmCommands, initConfiguration, joinConfiguration };
  };

  return kubeadmCluster(answers, {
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
    controlPlane: { machine: machine(answers, 'CONTROL_PLANE'), config: configOf(controlPlane) },
    workers: { machine: machine(answers, 'COMPUTE'), config: configOf(workers) },
    node: { name: '{{ v1.local_hostname }}' },
    clusterConfiguration: {
      controlPlaneEndpoint: `${IBMPOWERVS_VIP}:${PORT}`,
      apiServer: { certSANs: [...new Set([IBMPOWERVS_VIP, IBMPOWERVS_VIP_EXTERNAL])] },
    },
  });
}

function plan({ controlPlanes, workers, variables }: Answers): Plan {
  const servers = (role: Role, count: number): PlannedResource => {
    const size = (part: string): string => variables[`IBMPOWERVS_${role}_${part}`] ?? '';
    const cores = `${size('PROCESSORS')} ${size('PROCTYPE').toLowerCase()} cores`;
    const detail = `${size('SYSTYPE')} in ${variables.IBMPOWERVS_ZONE}, ${cores}, ${size('MEMORY')} GiB`;
    return billed(`${ROLES[role]} virtual server`, count, detail);
  };
  const resources = [
    servers('CONTROL_PLANE', controlPlanes),
    servers('COMPUTE', workers),
    billed('Boot volume', controlPlanes + workers, 'Each the size of the image'),
  ];
  return { resources, addons: [KUBE_VIP], mustAdd: [] };
}

export const provider: Provider = { ...ibmManager, template, addons, plan };
