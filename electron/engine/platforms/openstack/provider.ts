import type { Answers, Plan } from '../../../../shared/common/answers.ts';
import { componentFile } from '../../components/index.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import { type Manifest, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import type { ControllerSpec } from '../../system/controller-spec.ts';
import { managerController } from '../../system/manager-controller.ts';
import { CALICO } from '../../addons/calico.ts';
import type { Provider } from '../platform.ts';
import { billed, free } from '../cloud/planned.ts';
import { cloudConf, cloudsYaml, hasLoadBalancer } from './login.ts';
import { secretName, template, workerFlavor } from './template.ts';

function controller(): ControllerSpec {
  const manager = managerController('openstack');
  const orcImages = (signal: AbortSignal): Promise<string> => componentFile('openstack', 'orc-images.json', signal);
  return { ...manager, manifests: [...(manager.manifests ?? []), orcImages] };
}

function credentials(answers: Answers): Manifest[] {
  const cacert = answers.variables.OPENSTACK_CACERT;
  // Nothing owns this Secret, so a move takes it along only by its label.
  const labels = { 'clusterctl.cluster.x-k8s.io/move': 'true' };
  const data = secretData({ 'clouds.yaml': cloudsYaml(answers), ...(cacert && { cacert }) });
  return [{ ...SECRET, metadata: { name: secretName(answers), namespace: CLUSTER_NAMESPACE, labels }, data }];
}

function plan(answers: Answers): Plan {
  const { variables, controlPlanes, workers } = answers;
  const from = (flavor: string | undefined): string => `${flavor}, from ${variables.OPENSTACK_IMAGE_NAME}`;
  const volume = variables.OPENSTACK_ROOT_VOLUME_GIB;
  return {
    resources: [
      billed('Control plane instance', controlPlanes, from(variables.OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR)),
      billed('Worker instance', workers, from(workerFlavor(answers))),
      billed('Boot volume', volume ? controlPlanes + workers : 0, `${volume} GiB`),
      billed('Load balancer', hasLoadBalancer(answers) ? 1 : 0, 'Octavia, for the API server'),
      billed('Floating IP', 1, 'For the API server'),
      billed('Router', 1, 'To the external network'),
      free('Network and subnet', 1, variables.OPENSTACK_NODE_CIDR ?? ''),
      free('Security group', 2, 'For control planes, and for workers'),
    ],
    addons: [CALICO, 'OpenStack cloud controller manager'],
    mustAdd: [],
  };
}

export const provider: Provider = {
  controllers: () => Promise.resolve([controller()]),
  credentials: (answers) => Promise.resolve(credentials(answers)),
  template,
  plan,
  derivedNames: ['OPENSTACK_CLOUD_YAML_B64', 'OPENSTACK_CLOUD_CACERT_B64', 'OPENSTACK_CLOUD_PROVIDER_CONF_B64'],
  derivedVariables: (answers) =>
    Promise.resolve(
      secretData({
        OPENSTACK_CLOUD_YAML_B64: cloudsYaml(answers),
        // An empty value would be null in upstream's templates.
        OPENSTACK_CLOUD_CACERT_B64: answers.variables.OPENSTACK_CACERT ?? '\n',
        OPENSTACK_CLOUD_PROVIDER_CONF_B64: cloudConf(answers, '/etc/certs/cacert'),
      }),
    ),
};
