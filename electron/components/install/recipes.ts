import { join } from 'node:path';
import { GO_MODULES } from '../go-modules.ts';
import type { ComponentName } from '../pins.ts';
import { buildGoTools, openGoWorkspace } from './go.ts';
import { buildImages } from './images.ts';
import type { Workshop } from './job.ts';
import { fetchKubernetes } from './kubernetes.ts';
import { buildManager } from './manager.ts';
import { buildRuntimeLayers } from './runtime-layers.ts';

export interface Recipe {
  make(workshop: Workshop): Promise<void>;
  /** Rough costs on two cores with Go's caches empty, to tell the user beforehand. */
  seconds: number;
  megabytes: number;
  /** What it adds to Go's module and build caches. */
  goCacheMegabytes: number;
}

async function buildEtcd(workshop: Workshop): Promise<void> {
  const workspace = await openGoWorkspace(GO_MODULES.etcd, workshop);
  await workspace.build('tool', join(workshop.output, 'bin/etcd'));
}

async function buildJujud(workshop: Workshop): Promise<void> {
  const workspace = await openGoWorkspace(GO_MODULES.jujud, workshop);
  await workspace.build('.', join(workshop.output, 'bin/jujud'));
}

export const RECIPES: Record<ComponentName, Recipe> = {
  etcd: { make: buildEtcd, seconds: 60, megabytes: 30, goCacheMegabytes: 600 },
  kubernetes: { make: fetchKubernetes, seconds: 20, megabytes: 410, goCacheMegabytes: 0 },
  'cluster-api': {
    make: (workshop) => buildManager(GO_MODULES.clusterApi, workshop),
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
  jujud: { make: buildJujud, seconds: 5, megabytes: 6, goCacheMegabytes: 20 },
  'agent-runtime': { make: buildRuntimeLayers, seconds: 40, megabytes: 160, goCacheMegabytes: 0 },
};
