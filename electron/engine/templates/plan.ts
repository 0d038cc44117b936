// What someone else's template will make, as far as Cluster API's own objects tell.
import { billed, type Plan, type PlannedResource } from '../../../shared/common/answers.ts';
import { isCluster, isClusterClass } from '../../../shared/node/kube/cluster-api.ts';
import { groupOf, type Manifest } from '../../../shared/node/kube/objects.ts';
import { type Pool, topologyIn } from './cluster-class.ts';
import { textsIn } from './objects.ts';

const POD_NETWORK = /calico|cilium|flannel|antrea|weave-net|kindnet|kube-router|kube-ovn/i;
const CLOUD_CONTROLLER = /cloud-controller-manager|cloud-provider-|-ccm\b/i;
const SIZE_FIELDS = ['instanceType', 'vmSize', 'flavor', 'profile'];

interface Reference {
  kind?: string;
  name?: string;
}

interface MachineSpec {
  infrastructureRef?: Reference;
  spec?: MachineSpec;
}

type WithMachines = Pool & { machineTemplate?: MachineSpec; template?: MachineSpec };

export function templatePlan(objects: readonly Manifest[]): Plan {
  const machines = (what: string, { replicas }: Pool, detail: string): PlannedResource =>
    billed(what, typeof replicas === 'number' ? replicas : 1, detail);
  const sizeOf = ({ machineTemplate, template }: WithMachines): string => {
    const ref = machineTemplate?.infrastructureRef ?? (machineTemplate ?? template)?.spec?.infrastructureRef;
    const found = objects.find(({ kind, metadata }) => kind === ref?.kind && metadata.name === ref.name);
    const spec = (found?.spec as { template?: { spec?: Record<string, unknown> } } | undefined)?.template?.spec;
    return SIZE_FIELDS.map((field) => spec?.[field]).find((size) => typeof size === 'string') ?? ref?.kind ?? '';
  };
  const resources = objects.flatMap((object): PlannedResource[] => {
    const { kind, metadata } = object;
    const spec = (object.spec ?? {}) as WithMachines;
    if (kind === 'KubeadmControlPlane') return [machines('Control-plane machines', spec, sizeOf(spec))];
    if (/^Machine(?:Deployment|Pool|Set)?$/.test(kind))
      return [machines(`Machines of ${metadata.name}`, spec, sizeOf(spec))];
    if (!kind.endsWith('ControlPlane')) return [];
    return [billed('Control plane', 1, `${kind} ${metadata.name}`)];
  });
  const topology = topologyIn(objects);
  if (topology) {
    const detail = `As ClusterClass ${objects.find(isClusterClass)?.metadata.name} describes them`;
    const pools = [topology.workers?.machineDeployments, topology.workers?.machinePools]
      .flat()
      .filter((pool) => !!pool);
    resources.push(
      machines('Control-plane machines', topology.controlPlane ?? {}, detail),
      ...pools.map((pool) => machines(`Machines of ${pool.name}`, pool, detail)),
    );
  }
  const cluster = objects.find(isCluster) as { spec?: MachineSpec } | undefined;
  const infrastructure = cluster?.spec?.infrastructureRef?.kind ?? 'The ClusterClass';
  const detail = `${infrastructure} decides it: networks, gateways and load balancers, for example`;
  resources.push(billed('Cluster infrastructure', 1, detail));
  return { resources, ...addonsIn(objects) };
}

function addonsIn(objects: readonly Manifest[]): Pick<Plan, 'addons' | 'mustAdd'> {
  const sets = objects.filter((object) => groupOf(object) === 'addons.cluster.x-k8s.io');
  const delivered = sets
    .flatMap(({ spec }) => (spec as { resources?: Reference[] } | undefined)?.resources ?? [])
    .flatMap((ref) => objects.filter(({ kind, metadata }) => kind === ref?.kind && metadata.name === ref.name))
    .map(textsIn);
  const text = JSON.stringify([delivered, sets.map(({ spec }) => spec)]);
  const lacks = (what: string, effect: string): string =>
    `Slipway finds no ${what} in this template. Unless the machines or the cloud bring one, install it yourself: until then, ${effect}.`;
  return {
    addons: sets.map(({ kind, metadata }) => `${kind} ${metadata.name}`),
    mustAdd: [
      ...(POD_NETWORK.test(text) ? [] : [lacks('pod network (CNI)', 'no node is Ready')]),
      ...(CLOUD_CONTROLLER.test(text) ? [] : [lacks('cloud controller manager', 'no machine finds its node')]),
    ],
  };
}
