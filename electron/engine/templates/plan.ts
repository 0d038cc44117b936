// What someone else's template will make, as far as Cluster API's own objects tell.
import { billed, type Plan, type PlannedResource } from '../../../shared/common/answers.ts';
import { isCluster, isClusterClass } from '../../../shared/node/kube/cluster-api.ts';
import { type Manifest } from '../../../shared/node/kube/objects.ts';
import { addonSets, broughtBy, type Role } from './brought.ts';
import { type Pool, topologyIn } from './cluster-class.ts';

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

/** `kept` are the roles of the add-ons that Slipway delivers. */
export function templatePlan(objects: readonly Manifest[], kept: readonly Role[]): Plan {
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
  return { resources, ...addonsIn(objects, kept) };
}

function addonsIn(objects: readonly Manifest[], kept: readonly Role[]): Pick<Plan, 'addons' | 'mustAdd'> {
  const has = [...broughtBy(objects), ...kept];
  const lacks = (what: string, effect: string): string =>
    `Slipway finds no ${what} in this template, and adds none. Unless the machines or the cloud bring one, install it yourself: until then, ${effect}.`;
  return {
    addons: addonSets(objects).map(({ kind, metadata }) => `${kind} ${metadata.name}`),
    mustAdd: [
      ...(has.includes('network') ? [] : [lacks('pod network (CNI)', 'no node is Ready')]),
      ...(has.includes('cloudController') ? [] : [lacks('cloud controller manager', 'no machine finds its node')]),
    ],
  };
}
