import type { EventEmitter } from 'node:events';
import type { DesktopTopicValues } from '../../shared/ipc-desktop.ts';
import { joinBatches, toBatch } from '../../shared/log-batch.ts';
import type { MenuCommand } from '../../shared/menu.ts';
import * as engine from '../clusters/engine.ts';
import type { TopicHandlers } from './dispatch.ts';
import type { Forwards } from './forwards.ts';
import { modelTopicHandlers } from './model-topics.ts';
import type { OwnRuns } from './own-runs.ts';
import type { PickedFiles } from './picked-files.ts';

export type MenuEvents = EventEmitter<{ command: [MenuCommand] }>;

export function topicHandlers(
  runs: OwnRuns,
  menu: MenuEvents,
  picked: PickedFiles,
  forwards: Forwards,
): Omit<TopicHandlers, keyof DesktopTopicValues> {
  return {
    ...modelTopicHandlers(runs, picked, forwards),
    clusters: { watch: (_input, emit, signal) => engine.watchClusters(emit, signal) },
    ownRuns: { watch: (_input, emit, signal) => runs.watch((all) => emit(all.filter(({ model }) => !model)), signal) },
    menu: {
      watch: (_input, emit, signal) => {
        menu.on('command', emit);
        signal.addEventListener('abort', () => menu.off('command', emit));
      },
    },
    lastRun: { watch: ({ name }, emit, signal) => engine.watchLastRun(name, (run) => emit({ run }), signal) },
    workloads: { watch: ({ name }, emit, signal) => engine.watchWorkloads(name, emit, signal) },
    logs: {
      watch: ({ name }, emit, signal) => engine.followLogs(name, (lines) => emit(toBatch(lines)), signal),
      merge: joinBatches,
    },
  };
}
