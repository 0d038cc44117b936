import type { EventEmitter } from 'node:events';
import type { LogTopicValues } from '../../shared/common/ipc/logs.ts';
import type { MenuCommand } from '../../shared/common/menu.ts';
import { watchClusters, watchLastRun } from '../engine/clusters/watches.ts';
import { watchHistory } from '../engine/history/history.ts';
import type { TopicHandlers } from './dispatch.ts';
import type { Forwards } from './forwards.ts';
import type { LiveSettings } from './live-settings.ts';
import type { OwnRuns } from './own-runs.ts';
import type { PickedFiles } from './picked-files.ts';

const SHOWN_RUNS = 50;

export type MenuEvents = EventEmitter<{ command: [MenuCommand] }>;

export function topicHandlers(
  { runs, menu, picked, settings }: { runs: OwnRuns; menu: MenuEvents; picked: PickedFiles; settings: LiveSettings },
  forwards: Forwards,
): Omit<TopicHandlers, keyof LogTopicValues> {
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
    model: async (ref, emit, signal) => {
      picked.checkTarget(ref.target);
      (await import('../engine/models/views/watch-model.ts')).watchModel(ref, emit, signal);
    },
  };
}
