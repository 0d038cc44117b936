// The roster says which machines a cluster has, and the cluster's own API server says how they are now.
import type { Answers } from '../../../../shared/common/answers.ts';
import { messageOf } from '../../../../shared/common/errors.ts';
import { placedHosts } from '../../../../shared/common/hosts.ts';
import type { MachineHealth, MachineList, MachineSummary, SpareHost } from '../../../../shared/common/machines.ts';
import { observe } from '../../../../shared/node/async/observe.ts';
import { pause, pollUntil, watchUntil } from '../../../../shared/node/async/wait.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { NODE_MACHINE, NODE_OWNER } from '../../../../shared/node/kube/cluster-api.ts';
import type { Node } from '../../../../shared/node/kube/core-types.ts';
import { conditionOf, isTrue, type KubeObject, NODE, reference } from '../../../../shared/node/kube/objects.ts';
import { mayLieOn, VOLUME, type Volume, volumeSummary } from '../../../../shared/node/kube/volumes.ts';
import { ALERT_SECONDS, watchKinds } from '../../../../shared/node/kube/watch.ts';
import { connectToOwn } from '../inventory.ts';
import { type ClusterRecord, ClusterStore } from '../store.ts';
import { readRoster, type Roster, type RosterEntry } from './roster.ts';

const ANSWER_LIMIT_MS = 10_000;
const RECONNECT_MS = 2000;
const CONTROL_PLANE_ROLE = 'node-role.kubernetes.io/control-plane';

/** What the cluster's API server has. With `problem`, what it had when it last answered. */
export interface Observed {
  nodes: Node[];
  volumes: Volume[];
  problem?: string;
}

/** For a cluster that another manages, or that an earlier release last ran. */
function rosterFromNodes(nodes: readonly Node[]): Roster {
  const machines = nodes.map(({ metadata, spec }): RosterEntry => {
    const role = metadata.labels?.[CONTROL_PLANE_ROLE] === undefined ? 'worker' : 'control-plane';
    // A MachineSet has the name of its MachineDeployment and a suffix. A pool's further zones end in -z2 and so on.
    const pool = role === 'worker' ? metadata.annotations?.[NODE_OWNER]?.replace(/(-z\d)?-[^-]+$/, '') : undefined;
    const name = metadata.annotations?.[NODE_MACHINE] ?? metadata.name;
    return { name, role, pool, instance: spec?.providerID, node: metadata.name, isDeleting: false };
  });
  return { machines, abandoned: [] };
}

function healthOf(entry: RosterEntry, node: Node | undefined): MachineHealth {
  if (entry.isDeleting) return 'deleting';
  if (node) return isTrue(node, 'Ready') ? 'ready' : 'not-ready';
  return entry.node ? 'no-node' : 'joining';
}

function sparesOf(answers: Answers, { machines, abandoned }: Roster): SpareHost[] | undefined {
  if (!answers.hosts) return undefined;
  return placedHosts(answers)
    .filter(({ address }) => !machines.some(({ host }) => host === address))
    .map(({ address, role, pool }) => ({ address, role, pool, needsCleaning: abandoned.includes(address) }));
}

export function machineList(answers: Answers, roster: Roster | undefined, observed: Observed): MachineList {
  const { nodes, volumes, problem } = observed;
  const byName = new Map(nodes.map((node) => [node.metadata.name, node]));
  const byInstance = new Map(nodes.map((node) => [node.spec?.providerID, node]));
  function summaryOf(entry: RosterEntry): MachineSummary {
    const { name, role, pool, zone, host, instance } = entry;
    // It may have joined since the system stopped.
    const node = entry.node ? byName.get(entry.node) : instance ? byInstance.get(instance) : undefined;
    const place = node ?? (entry.node ? reference(NODE, entry.node) : undefined);
    const since = problem ? undefined : conditionOf(node, 'Ready')?.lastTransitionTime;
    return {
      name,
      role,
      pool,
      zone,
      host,
      instance,
      node: place?.metadata.name,
      version: node?.status?.nodeInfo?.kubeletVersion || entry.version,
      health: problem ? 'unknown' : healthOf(entry, node),
      since: since ? Date.parse(since) : undefined,
      volumes: volumes.filter((volume) => place && mayLieOn(volume, place)).map(volumeSummary),
    };
  }
  const keyOf = ({ role, pool = '', host = '', name }: MachineSummary): string => [role, pool, host, name].join(' ');
  const machines = (roster ?? rosterFromNodes(nodes)).machines
    .map(summaryOf)
    .toSorted((a, b) => keyOf(a).localeCompare(keyOf(b), 'en', { numeric: true }));
  return { machines, spares: roster && sparesOf(answers, roster), problem };
}

export function watchMachines(name: string, listener: (list: MachineList) => void, signal: AbortSignal): void {
  const store = new ClusterStore(name);
  let observed: Observed | undefined;
  async function read(): Promise<MachineList | undefined> {
    const { answers, phase }: ClusterRecord = await store.record();
    const roster = phase === 'moved' ? undefined : await readRoster(store);
    return observed && machineList(answers, roster, observed);
  }
  const refresh = observe({ folders: () => [store.folder], read }, (list) => list && listener(list), signal);
  function update(objects: KubeObject[]): void {
    const { Node: nodes = [], PersistentVolume: volumes = [] } = Object.groupBy(objects, ({ kind }) => kind);
    observed = { nodes, volumes };
    refresh();
  }
  function onProblem(problem: string): void {
    observed = { nodes: [], volumes: [], ...observed, problem };
    refresh();
  }
  const kinds = [{ ...NODE, renewSeconds: ALERT_SECONDS }, VOLUME].map((kind) => ({ ...kind, onProblem }));
  // A cluster that is being created has no kubeconfig at first.
  const connect = (): Promise<Kube | void> =>
    connectToOwn(store).catch((error: unknown) => onProblem(messageOf(error)));
  pollUntil(async () => (await connect()) ?? undefined, signal, RECONNECT_MS).then(
    (kube) => watchKinds(kube, kinds, update, signal),
    () => undefined,
  );
  pause(ANSWER_LIMIT_MS, signal).then(
    () => observed ?? onProblem('Its API server did not answer in time.'),
    () => undefined,
  );
}

/** It needs no system and no secret. A silent API server is given up on within ten seconds. */
export async function listMachines(store: ClusterStore, signal: AbortSignal): Promise<MachineList> {
  await store.record();
  return watchUntil<MachineList, MachineList>(
    (listener, until) => watchMachines(store.name, listener, until),
    (first) => first,
    signal,
  );
}
