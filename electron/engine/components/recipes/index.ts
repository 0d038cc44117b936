import { join } from 'node:path';
import { GO_MODULES, type GoModule } from '../go-modules.ts';
import type { ComponentName, PinnedName } from '../pins.ts';
import { buildAddonImage } from './addon-images.ts';
import { copyAddons } from './addon-manifests.ts';
import { buildAso } from './aso.ts';
import { buildGoTools, openGoWorkspace } from '../install/go.ts';
import { buildImages } from './images.ts';
import type { BuildContext } from '../install/job.ts';
import { fetchKubernetes } from './kubernetes.ts';
import { buildManager, buildOpenStack, type ManagerSource, renderOnly } from './manager.ts';
import { buildNodeTools } from './node-tools.ts';
import { buildPebble } from './pebble.ts';
import { buildPythonLayer, buildRuntimeLayers } from './runtime-layers.ts';

/** Fills `context.output` with a component's files. */
export type Recipe = (context: BuildContext) => Promise<void>;

function program(name: ComponentName, module: GoModule, main: string): Recipe {
  return async (context) => (await openGoWorkspace(module, context)).build(main, join(context.output, 'bin', name));
}

function manager(source: ManagerSource): Recipe {
  return async (context) => void (await buildManager(source, context));
}

function kubeadmManager(name: ComponentName, folder: string): Recipe {
  const module = GO_MODULES.kubeadm;
  return manager({ module, name, main: `${module.upstream}/${folder}`, config: `${folder}/config/default` });
}

export const RECIPES: Record<PinnedName, Recipe> = {
  etcd: program('etcd', GO_MODULES.etcd, 'tool'),
  kubernetes: fetchKubernetes,
  'cluster-api': manager({ module: GO_MODULES.clusterApi }),
  containerd: (context) => buildGoTools(GO_MODULES.containerd, context),
  cni: (context) => buildGoTools(GO_MODULES.cni, context),
  images: buildImages,
  jujud: program('jujud', GO_MODULES.jujud, '.'),
  'agent-runtime': buildRuntimeLayers,
  'python-3.8': (context) => buildPythonLayer('3.8', context),
  'python-3.10': (context) => buildPythonLayer('3.10', context),
  pebble: buildPebble,
  addons: copyAddons,
  'node-tools': buildNodeTools,
  flannel: (context) => buildAddonImage('flannel', context),
  'metrics-server': (context) => buildAddonImage('metrics-server', context),
  'local-path': (context) => buildAddonImage('local-path', context),
  'kubeadm-bootstrap': kubeadmManager('kubeadm-bootstrap', 'bootstrap/kubeadm'),
  'kubeadm-control-plane': kubeadmManager('kubeadm-control-plane', 'controlplane/kubeadm'),
  aws: manager({ module: GO_MODULES.aws }),
  azure: manager({ module: GO_MODULES.azure, config: 'config/capz' }),
  aso: buildAso,
  gcp: manager({ module: GO_MODULES.gcp }),
  openstack: buildOpenStack,
  vsphere: manager({ module: GO_MODULES.vsphere }),
  ibmcloud: manager({ module: GO_MODULES.ibmcloud }),
  nutanix: (context) => renderOnly({ module: GO_MODULES.nutanix }, context),
  clusterctl: program('clusterctl', GO_MODULES.kubeadm, 'sigs.k8s.io/cluster-api/cmd/clusterctl'),
  vcsim: program('vcsim', GO_MODULES.vcsim, '.'),
  'aws-cloud-controller': program('aws-cloud-controller', GO_MODULES.awsCloudController, 'tool'),
  'vsphere-cloud-controller': program('vsphere-cloud-controller', GO_MODULES.vsphereCloudController, 'tool'),
};
