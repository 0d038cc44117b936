import type { LogTopicValues } from '../../shared/common/ipc/logs.ts';
import { watchClusters, watchLastRun } from '../engine/clusters/watches.ts';
import { watchHistory } from '../engine/history/history.ts';
import type { Parts, TopicHandlers } from './dispatch.ts';

const SHOWN_RUNS = 50;

export function topicHandlers(parts: Parts): Omit<TopicHandlers, keyof LogTopicValues> {
  const { runs, menu, picked, settings, forwards } = parts;
  return {
    clusters: (_input, emit, signal) => watchClusters(emit, signal),
    ownRuns: (_input, emit, signal) => runs.watch((all) => emit(all.filter(({ model }) => !model)), signal),
    modelRuns: (_input, emit, signal) =>
      runs.watch((all) => emit(all.filter(({ model }) => model).slice(-SHOWN_RUNS)), signal),
    lastRun: ({ name }, emit, signal) => watchLastRun(name, (run) => emit({ run }), signal),
    history: (_input, emit, signal) => watchHistory(emit, signal),
    settings: (_input, emit, signal) => settings.watch(emit, signal),
    forwards: (ref, emit, signal) => forwards.watch(ref, emit, signal),
    menu: (_input, emit, signal) => {
      menu.on('command', emit);
      signal.addEventListener('abort', () => menu.off('command', emit));
    },
    workloads: async ({ name }, emit, signal) =>
      (await import('../engine/clusters/workloads.ts')).watchWorkloads(name, emit, signal),
    machines: async ({ name }, emit, signal) =>
      (await import('../engine/clusters/machines/list.ts')).watchMachines(name, emit, signal),
    addons: async ({ name }, emit, signal) =>
      (await import('../engine/clusters/addons/status.ts')).watchAddons(name, emit, signal),
    model: async (ref, emit, signal) => {
      picked.checkTarget(ref.target);
      (await import('../engine/models/views/watch-model.ts')).watchModel(ref, emit, signal);
    },
  };
}
