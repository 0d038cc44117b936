import type { Answers, Plan } from '../../../shared/answers.ts';
import { componentFile } from '../../components/index.ts';
import { CLUSTER_NAMESPACE } from '../../kube/cluster-api.ts';
import { type Manifest, SECRET, secretData } from '../../kube/objects.ts';
import type { ControllerSpec } from '../../system/controller-spec.ts';
import { managerController } from '../../system/manager-controller.ts';
import { CALICO } from '../cloud/addons.ts';
import type { Provider } from '../cloud/cloud.ts';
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
      {
        what: 'Control plane instance',
        count: controlPlanes,
        detail: from(variables.OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR),
        billed: true,
      },
      { what: 'Worker instance', count: workers, detail: from(workerFlavor(answers)), billed: true },
      { what: 'Boot volume', count: volume ? controlPlanes + workers : 0, detail: `${volume} GiB`, billed: true },
      {
        what: 'Load balancer',
        count: hasLoadBalancer(answers) ? 1 : 0,
        detail: 'Octavia, for the API server',
        billed: true,
      },
      { what: 'Floating IP', count: 1, detail: 'For the API server', billed: true },
      { what: 'Router', count: 1, detail: 'To the external network', billed: true },
      { what: 'Network and subnet', count: 1, detail: variables.OPENSTACK_NODE_CIDR ?? '', billed: false },
      { what: 'Security group', count: 2, detail: 'For control planes, and for workers', billed: false },
    ].filter(({ count }) => count > 0),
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
