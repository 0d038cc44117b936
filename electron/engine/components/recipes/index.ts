import { join } from 'node:path';
import { GO_MODULES, type GoModule } from '../go-modules.ts';
import type { ComponentName } from '../pins.ts';
import { copyAddons } from './addons.ts';
import { buildAso } from './aso.ts';
import { buildGoTools, openGoWorkspace } from '../install/go.ts';
import { buildImages } from './images.ts';
import type { Workshop } from '../install/job.ts';
import { fetchKubernetes } from './kubernetes.ts';
import { buildManager, type ManagerSource, renderOnly } from './manager.ts';
import { buildOpenStack } from './openstack.ts';
import { buildPebble } from './pebble.ts';
import { buildPythonLayer, buildRuntimeLayers } from './runtime-layers.ts';

/** Fills the workshop's output with a component's files. */
export type Recipe = (workshop: Workshop) => Promise<void>;

function program(name: ComponentName, module: GoModule, main: string): Recipe {
  return async (workshop) => (await openGoWorkspace(module, workshop)).build(main, join(workshop.output, 'bin', name));
}

function manager(source: ManagerSource): Recipe {
  return async (workshop) => void (await buildManager(source, workshop));
}

function kubeadmManager(name: ComponentName, folder: string): Recipe {
  const module = GO_MODULES.kubeadm;
  return manager({ module, name, main: `${module.upstream}/${folder}`, config: `${folder}/config/default` });
}

export const RECIPES: Record<ComponentName, Recipe> = {
  etcd: program('etcd', GO_MODULES.etcd, 'tool'),
  kubernetes: fetchKubernetes,
  'cluster-api': manager({ module: GO_MODULES.clusterApi }),
  containerd: (workshop) => buildGoTools(GO_MODULES.containerd, workshop),
  cni: (workshop) => buildGoTools(GO_MODULES.cni, workshop),
  images: buildImages,
  jujud: program('jujud', GO_MODULES.jujud, '.'),
  'agent-runtime': buildRuntimeLayers,
  'python-3.8': (workshop) => buildPythonLayer('3.8', workshop),
  'python-3.10': (workshop) => buildPythonLayer('3.10', workshop),
  pebble: buildPebble,
  addons: copyAddons,
  'kubeadm-bootstrap': kubeadmManager('kubeadm-bootstrap', 'bootstrap/kubeadm'),
  'kubeadm-control-plane': kubeadmManager('kubeadm-control-plane', 'controlplane/kubeadm'),
  aws: manager({ module: GO_MODULES.aws }),
  azure: manager({ module: GO_MODULES.azure, config: 'config/capz' }),
  aso: buildAso,
  gcp: manager({ module: GO_MODULES.gcp }),
  openstack: buildOpenStack,
  vsphere: manager({ module: GO_MODULES.vsphere }),
  ibmcloud: manager({ module: GO_MODULES.ibmcloud }),
  nutanix: (workshop) => renderOnly({ module: GO_MODULES.nutanix }, workshop),
  clusterctl: program('clusterctl', GO_MODULES.kubeadm, 'sigs.k8s.io/cluster-api/cmd/clusterctl'),
  vcsim: program('vcsim', GO_MODULES.vcsim, '.'),
};
