import { join } from 'node:path';
import { GO_MODULES, type GoModule } from '../go-modules.ts';
import type { ComponentName } from '../pins.ts';
import { copyAddons } from './addons.ts';
import { buildAso } from './aso.ts';
import { buildGoTools, openGoWorkspace } from './go.ts';
import { buildImages } from './images.ts';
import type { Workshop } from './job.ts';
import { fetchKubernetes } from './kubernetes.ts';
import { buildManager, type ManagerSource, renderOnly } from './manager.ts';
import { buildOpenStack } from './openstack.ts';
import { buildRuntimeLayers } from './runtime-layers.ts';

export interface Recipe {
  make(workshop: Workshop): Promise<void>;
  /** Rough costs on two cores with Go's caches empty, to tell the user beforehand. */
  seconds: number;
  megabytes: number;
  /** What it adds to Go's module and build caches. */
  goCacheMegabytes: number;
}

function program(name: ComponentName, module: GoModule, main: string): Recipe['make'] {
  return async (workshop) => (await openGoWorkspace(module, workshop)).build(main, join(workshop.output, 'bin', name));
}

function manager(source: ManagerSource): Recipe['make'] {
  return async (workshop) => void (await buildManager(source, workshop));
}

function kubeadmManager(name: ComponentName, folder: string): Recipe['make'] {
  const module = GO_MODULES.kubeadm;
  return manager({ module, name, main: `${module.upstream}/${folder}`, config: `${folder}/config/default` });
}

export const RECIPES: Record<ComponentName, Recipe> = {
  etcd: { make: program('etcd', GO_MODULES.etcd, 'tool'), seconds: 60, megabytes: 30, goCacheMegabytes: 600 },
  kubernetes: { make: fetchKubernetes, seconds: 20, megabytes: 410, goCacheMegabytes: 0 },
  'cluster-api': {
    make: manager({ module: GO_MODULES.clusterApi }),
    seconds: 270,
    megabytes: 65,
    goCacheMegabytes: 1700,
  },
  containerd: {
    make: (workshop) => buildGoTools(GO_MODULES.containerd, workshop),
    seconds: 80,
    megabytes: 80,
    goCacheMegabytes: 800,
  },
  cni: {
    make: (workshop) => buildGoTools(GO_MODULES.cni, workshop),
    seconds: 30,
    megabytes: 15,
    goCacheMegabytes: 100,
  },
  images: { make: buildImages, seconds: 100, megabytes: 55, goCacheMegabytes: 1000 },
  jujud: { make: program('jujud', GO_MODULES.jujud, '.'), seconds: 5, megabytes: 6, goCacheMegabytes: 20 },
  'agent-runtime': { make: buildRuntimeLayers, seconds: 40, megabytes: 160, goCacheMegabytes: 0 },
  addons: { make: copyAddons, seconds: 15, megabytes: 1, goCacheMegabytes: 150 },
  'kubeadm-bootstrap': {
    make: kubeadmManager('kubeadm-bootstrap', 'bootstrap/kubeadm'),
    seconds: 40,
    megabytes: 60,
    goCacheMegabytes: 300,
  },
  'kubeadm-control-plane': {
    make: kubeadmManager('kubeadm-control-plane', 'controlplane/kubeadm'),
    seconds: 40,
    megabytes: 65,
    goCacheMegabytes: 100,
  },
  aws: { make: manager({ module: GO_MODULES.aws }), seconds: 320, megabytes: 150, goCacheMegabytes: 3000 },
  azure: {
    make: manager({ module: GO_MODULES.azure, config: 'config/capz' }),
    seconds: 370,
    megabytes: 95,
    goCacheMegabytes: 3000,
  },
  aso: { make: buildAso, seconds: 640, megabytes: 330, goCacheMegabytes: 4600 },
  gcp: { make: manager({ module: GO_MODULES.gcp }), seconds: 320, megabytes: 110, goCacheMegabytes: 2500 },
  openstack: { make: buildOpenStack, seconds: 190, megabytes: 65, goCacheMegabytes: 1200 },
  vsphere: { make: manager({ module: GO_MODULES.vsphere }), seconds: 90, megabytes: 75, goCacheMegabytes: 700 },
  ibmcloud: { make: manager({ module: GO_MODULES.ibmcloud }), seconds: 220, megabytes: 85, goCacheMegabytes: 1500 },
  nutanix: {
    make: (workshop) => renderOnly({ module: GO_MODULES.nutanix }, workshop),
    seconds: 5,
    megabytes: 1,
    goCacheMegabytes: 10,
  },
  clusterctl: {
    make: program('clusterctl', GO_MODULES.kubeadm, 'sigs.k8s.io/cluster-api/cmd/clusterctl'),
    seconds: 40,
    megabytes: 40,
    goCacheMegabytes: 200,
  },
  vcsim: { make: program('vcsim', GO_MODULES.vcsim, '.'), seconds: 30, megabytes: 25, goCacheMegabytes: 200 },
};
