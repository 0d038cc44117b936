import { type Answers, billed, type Plan, type PlannedResource } from '../../../../shared/common/answers.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { embeddedObjects, upstreamObjects } from '../../addons/upstream.ts';
import { CALICO, calico } from '../../addons/calico.ts';
import type { Provider } from '../platform.ts';
import { kubeadmConfigsIn } from '../cloud/kube-vip.ts';
import { base64Key, ibmManager } from '../ibm/manager.ts';
import { kubeadmCluster } from '../kubeadm/cluster.ts';
import { regionOfZone, type Role, ROLES } from './questions.ts';

const apiVersion = 'infrastructure.cluster.x-k8s.io/v1beta3';
const PORT = 6443;
const CLOUD_PROVIDER = ['ibmpowervs-credential', 'ibmpowervs-cfg', 'cloud-controller-manager-addon'];

interface Config {
  files?: object[];
  preKubeadmCommands: string[];
  initConfiguration?: object;
  joinConfiguration: object;
}

function regionOf({ variables }: Answers): string {
  return variables.IBMPOWERVS_REGION ?? regionOfZone(variables.IBMPOWERVS_ZONE ?? '');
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
  const { IBMACCOUNT_ID, IBMPOWERVS_SERVICE_INSTANCE_ID, IBMPOWERVS_ZONE, IBMPOWERVS_NETWORK_NAME } = answers.variables;
  const { IBMPOWERVS_VIP, IBMPOWERVS_VIP_EXTERNAL, IBMPOWERVS_VIP_CIDR } = answers.variables;
  const upstream = await upstreamObjects('ibmcloud', 'templates/cluster-template-powervs.yaml', {
    CLUSTER_NAME: answers.name,
    BASE64_API_KEY: base64Key(answers),
    IBMPOWERVS_REGION: regionOf(answers),
    IBMACCOUNT_ID,
    IBMPOWERVS_SERVICE_INSTANCE_ID,
    IBMPOWERVS_ZONE,
    IBMPOWERVS_VIP,
    IBMPOWERVS_VIP_CIDR,
  });
  // kube-vip, the commands that name each machine, and joining by the internal address are upstream's own.
  const { controlPlane, workers } = kubeadmConfigsIn<Config>(upstream);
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
    addons: {
      cni: await calico(answers, { encapsulation: 'vxlan' }),
      'cloud-provider': CLOUD_PROVIDER.flatMap((name) => embeddedObjects(upstream, name)),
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
  return { resources, addons: [CALICO, 'IBM cloud controller manager', 'kube-vip'], mustAdd: [] };
}

export const provider: Provider = { ...ibmManager, template, plan };
