import { type ComponentName, isRelease, type PinnedName } from './pins.ts';

/** An estimate to show before a build. It assumes two cores, and Go caches that hold only what set-up left. */
export interface Cost {
  seconds: number;
  megabytes: number;
  /** What the build adds to Go's module and build caches. */
  goCacheMegabytes: number;
}

const COSTS: Record<PinnedName, Cost> = {
  etcd: { seconds: 60, megabytes: 30, goCacheMegabytes: 600 },
  kubernetes: { seconds: 20, megabytes: 410, goCacheMegabytes: 0 },
  'cluster-api': { seconds: 270, megabytes: 65, goCacheMegabytes: 1700 },
  containerd: { seconds: 80, megabytes: 80, goCacheMegabytes: 800 },
  cni: { seconds: 30, megabytes: 15, goCacheMegabytes: 100 },
  images: { seconds: 100, megabytes: 55, goCacheMegabytes: 1000 },
  jujud: { seconds: 5, megabytes: 6, goCacheMegabytes: 20 },
  'agent-runtime': { seconds: 40, megabytes: 160, goCacheMegabytes: 0 },
  'python-3.8': { seconds: 15, megabytes: 45, goCacheMegabytes: 0 },
  'python-3.10': { seconds: 15, megabytes: 45, goCacheMegabytes: 0 },
  pebble: { seconds: 10, megabytes: 11, goCacheMegabytes: 60 },
  addons: { seconds: 15, megabytes: 1, goCacheMegabytes: 150 },
  'node-tools': { seconds: 20, megabytes: 60, goCacheMegabytes: 0 },
  flannel: { seconds: 10, megabytes: 20, goCacheMegabytes: 100 },
  'metrics-server': { seconds: 45, megabytes: 20, goCacheMegabytes: 500 },
  'local-path': { seconds: 10, megabytes: 15, goCacheMegabytes: 100 },
  'kubeadm-bootstrap': { seconds: 40, megabytes: 60, goCacheMegabytes: 300 },
  'kubeadm-control-plane': { seconds: 40, megabytes: 65, goCacheMegabytes: 100 },
  aws: { seconds: 320, megabytes: 150, goCacheMegabytes: 3000 },
  azure: { seconds: 370, megabytes: 95, goCacheMegabytes: 3000 },
  aso: { seconds: 640, megabytes: 330, goCacheMegabytes: 4600 },
  gcp: { seconds: 320, megabytes: 110, goCacheMegabytes: 2500 },
  openstack: { seconds: 190, megabytes: 65, goCacheMegabytes: 1200 },
  vsphere: { seconds: 90, megabytes: 75, goCacheMegabytes: 700 },
  ibmcloud: { seconds: 220, megabytes: 85, goCacheMegabytes: 1500 },
  nutanix: { seconds: 5, megabytes: 1, goCacheMegabytes: 10 },
  clusterctl: { seconds: 40, megabytes: 40, goCacheMegabytes: 200 },
  vcsim: { seconds: 30, megabytes: 25, goCacheMegabytes: 200 },
  'aws-cloud-controller': { seconds: 60, megabytes: 100, goCacheMegabytes: 300 },
  'vsphere-cloud-controller': { seconds: 90, megabytes: 80, goCacheMegabytes: 500 },
};

/** As a download. Building one from its sources, the last resort, says how far it is as it goes. */
const RELEASE: Cost = { seconds: 30, megabytes: 600, goCacheMegabytes: 0 };

export function costOf(names: readonly ComponentName[]): Cost {
  const costs = names.map((name) => (isRelease(name) ? RELEASE : COSTS[name]));
  const total = (part: keyof Cost): number => costs.reduce((sum, cost) => sum + cost[part], 0);
  return { seconds: total('seconds'), megabytes: total('megabytes'), goCacheMegabytes: total('goCacheMegabytes') };
}
