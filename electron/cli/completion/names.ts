// The user's own names, for completion. They come from files alone: a Tab never waits for a cluster.
import type { Command } from 'commander';
import type { PastRun } from '../../../shared/common/desktop.ts';
import { volumesInNote } from '../../../shared/common/models/removal.ts';
import { describeRun } from '../../../shared/common/operations.ts';
import { SETTING_NAMES, SETTINGS } from '../../../shared/common/settings.ts';

export interface Candidate {
  word: string;
  description?: string;
}

/** The argument or option that is being filled in. */
export interface Slot {
  command: Command;
  name: string;
  description: string;
  operands: string[];
  given: Record<string, string>;
}

const RECENT_RUNS = 20;

function words(names: readonly string[]): Candidate[] {
  return [...new Set(names)].map((word) => ({ word }));
}

/** The runs that succeeded in the cluster that is named, oldest first. */
async function pastRuns({ given }: Slot): Promise<PastRun[]> {
  const { concernsCluster, listHistory } = await import('../../engine/history/history.ts');
  const runs = (await listHistory()).toReversed();
  return runs.filter((run) => run.status === 'succeeded' && (!given.cluster || concernsCluster(run, given.cluster)));
}

/** The volumes that runs on this computer have kept, and not destroyed since. */
async function keptVolumes(slot: Slot): Promise<Candidate[]> {
  const { model: wanted } = slot.given;
  const runs = (await pastRuns(slot)).filter(({ model }) => model && (wanted === undefined || model.model === wanted));
  const names = new Set<string>();
  for (const { claims, areKept } of runs.flatMap(({ notes }) => notes.flatMap((note) => volumesInNote(note) ?? [])))
    for (const claim of claims) names[areKept ? 'add' : 'delete'](claim);
  return words([...names]);
}

/** Models and applications live in their clusters, so these are the ones that this computer has worked on. */
async function stillThere(
  slot: Slot,
  nameOf: (run: PastRun) => string | undefined,
  removal: PastRun['operation'],
): Promise<Candidate[]> {
  const names = new Set<string>();
  for (const run of await pastRuns(slot)) {
    const name = nameOf(run);
    if (!name) continue;
    if (run.operation === removal) names.delete(name);
    else names.add(name);
  }
  return words([...names]);
}

function applicationOf({ model, operation, cluster }: PastRun, wanted: string | undefined): string | undefined {
  const isNamed = ['deploy', 'configure', 'scale', 'refresh', 'remove-app'].includes(operation);
  return isNamed && model && (wanted === undefined || model.model === wanted) ? cluster : undefined;
}

/** As the cluster's last run left them. */
async function machinesOrHosts({ name, command, operands: [cluster = ''] }: Slot): Promise<Candidate[]> {
  const { clusterNames, ClusterStore } = await import('../../engine/clusters/store.ts');
  if (!(await clusterNames()).includes(cluster)) return [];
  const store = new ClusterStore(cluster);
  const { machines = [], abandoned = [] } =
    (await (await import('../../engine/clusters/machines/roster.ts')).readRoster(store)) ?? {};
  if (name === 'machine')
    return machines.map((one) => ({ word: one.node ?? one.name, description: one.pool ?? one.role }));
  if (command.name() === 'clean-host') return words(abandoned);
  const { hosts = [] } = (await store.record()).answers;
  return words(hosts.map(({ address }) => address).filter((address) => !machines.some(({ host }) => host === address)));
}

async function poolNames({ command, operands: [cluster = ''] }: Slot): Promise<Candidate[]> {
  const { clusterNames, ClusterStore } = await import('../../engine/clusters/store.ts');
  if (command.name() === 'create' || !(await clusterNames()).includes(cluster)) return [];
  const { pools = [] } = (await new ClusterStore(cluster).record()).answers;
  return words(pools.map(({ name }) => name));
}

/** Those that the named cluster can have, or else any cluster. */
async function addonNames({ command, given }: Slot): Promise<Candidate[]> {
  const { storedAddons } = await import('../../engine/clusters/addons/status.ts');
  const { clusterNames } = await import('../../engine/clusters/store.ts');
  const found = await Promise.allSettled((given.cluster ? [given.cluster] : await clusterNames()).map(storedAddons));
  const addons = found
    .flatMap((one) => (one.status === 'fulfilled' ? one.value.offered : []))
    .filter(({ essential }) => !essential || command.name() !== 'remove');
  return [...new Map(addons.map(({ name, summary }) => [name, { word: name, description: summary }])).values()];
}

/** `undefined` if the slot is not for a name. */
export async function namesFor(slot: Slot): Promise<Candidate[] | 'files' | undefined> {
  const { command, name, description, operands, given } = slot;
  if (['create', 'add', 'deploy', 'restore'].includes(command.name()) && ['name', 'app', 'model'].includes(name))
    if (!command.options.some((option) => option.name() === name)) return [];
  if (name === 'cluster' || description.startsWith("the cluster's name"))
    return words(await (await import('../../engine/clusters/store.ts')).clusterNames());
  if (name === 'platform')
    return (await import('../../engine/platforms/index.ts'))
      .allPlatforms()
      .map(({ info }) => ({ word: info.id, description: info.title }));
  if (name === 'context') {
    const file = given.kubeconfig ?? given.toKubeconfig ?? given.fromKubeconfig;
    const contexts = await (await import('../../../shared/node/kube/load-kubeconfig.ts')).listContexts(file);
    return contexts.map((context) => ({ word: context.name, description: context.server }));
  }
  if (name === 'model') return stillThere(slot, (run) => run.model?.model, 'remove-model');
  if (name === 'app') return stillThere(slot, (run) => applicationOf(run, given.model), 'remove-app');
  if (name === 'addon') return addonNames(slot);
  if (name === 'pool') return poolNames(slot);
  if (name === 'volume') return keptVolumes(slot);
  if (name === 'machine' || name === 'host') return machinesOrHosts(slot);
  if (name === 'run') {
    const { listHistory, shortId } = await import('../../engine/history/history.ts');
    const recent = (await listHistory()).slice(0, RECENT_RUNS);
    return recent.map((run) => ({ word: shortId(run), description: describeRun(run) }));
  }
  const setting = name === 'value' ? SETTING_NAMES.find((known) => known === operands[0]) : undefined;
  return setting && (setting === 'extra-ca' ? 'files' : words(SETTINGS[setting].choices ?? []));
}
