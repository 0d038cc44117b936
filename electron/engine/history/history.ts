// The runs of every cluster and model, whichever process made them.
import { join } from 'node:path';
import type { PastRun } from '../../../shared/common/desktop.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { isActive } from '../../../shared/common/runs.ts';
import { clusterNames, ClusterStore } from '../clusters/store.ts';
import { readRun, runFiles } from '../runs/run-store.ts';
import { namesIn } from '../../../shared/node/storage/files.ts';
import { homeFolder, locksFolder } from '../paths/folders.ts';
import { observe } from '../../../shared/node/async/observe.ts';

const WATCHED_RUNS = 500;

async function runFolders(): Promise<string[]> {
  const models = join(homeFolder(), 'models');
  return [
    ...(await clusterNames()).map((name) => new ClusterStore(name).runs),
    ...(await namesIn(models)).map((name) => join(models, name, 'runs')),
  ];
}

async function pastRun(file: string): Promise<PastRun | undefined> {
  const run = await readRun(file);
  if (!run) return undefined;
  const { tree: _tree, processes: _processes, ...rest } = run;
  return rest;
}

/** Newest first. `ended` remembers, by file, the runs that can no longer change. */
export async function listHistory(ended = new Map<string, PastRun>()): Promise<PastRun[]> {
  const runs: PastRun[] = [];
  for (const folder of await runFolders()) {
    const reads = (await runFiles(folder)).map(async (file) => {
      const run = ended.get(file) ?? (await pastRun(file));
      if (run && !isActive(run.status)) ended.set(file, run);
      return run ?? [];
    });
    runs.push(...(await Promise.all(reads)).flat());
  }
  return runs.toSorted((a, b) => b.startedAt - a.startedAt);
}

export function watchHistory(listener: (runs: PastRun[]) => void, signal: AbortSignal): void {
  const ended = new Map<string, PastRun>();
  observe(
    {
      folders: async () => [locksFolder(), ...(await runFolders())],
      read: async () => (await listHistory(ended)).slice(0, WATCHED_RUNS),
    },
    listener,
    signal,
  );
}

/** The random end of an id, which is enough to name a run. */
export function shortId({ id }: PastRun): string {
  return id.slice(id.lastIndexOf('-') + 1);
}

export function findRun(history: readonly PastRun[], id: string): PastRun {
  const run = history.find((one) => one.id === id || shortId(one) === id);
  if (run) return run;
  throw new InputError('no-such-run', `There is no run ${JSON.stringify(id)}.`, {
    remedy: '`slipway history` lists the runs that are kept.',
  });
}

/** A cluster's own runs, and those of the models that were reached through it. */
export function concernsCluster({ cluster, model }: PastRun, name: string): boolean {
  return model ? 'cluster' in model.target && model.target.cluster === name : cluster === name;
}
