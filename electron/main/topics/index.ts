import type { EventEmitter } from 'node:events';
import type { DesktopTopicValues } from '../../../shared/common/ipc/desktop.ts';
import type { LogTopicValues } from '../../../shared/common/ipc/logs.ts';
import type { MenuCommand } from '../../../shared/common/menu.ts';
import { watchClusters, watchLastRun } from '../../engine/clusters/watches.ts';
import type { TopicHandlers } from '../dispatch.ts';
import type { Forwards } from '../forwards.ts';
import { modelTopicHandlers } from './models.ts';
import type { OwnRuns } from '../own-runs.ts';
import type { PickedFiles } from '../picked-files.ts';

export type MenuEvents = EventEmitter<{ command: [MenuCommand] }>;

export function topicHandlers(
  runs: OwnRuns,
  menu: MenuEvents,
  picked: PickedFiles,
  forwards: Forwards,
): Omit<TopicHandlers, keyof DesktopTopicValues | keyof LogTopicValues> {
  return {
    ...modelTopicHandlers(runs, picked, forwards),
    clusters: { watch: (_input, emit, signal) => watchClusters(emit, signal) },
    ownRuns: { watch: (_input, emit, signal) => runs.watch((all) => emit(all.filter(({ model }) => !model)), signal) },
    menu: {
      watch: (_input, emit, signal) => {
        menu.on('command', emit);
        signal.addEventListener('abort', () => menu.off('command', emit));
      },
    },
    lastRun: { watch: ({ name }, emit, signal) => watchLastRun(name, (run) => emit({ run }), signal) },
    workloads: {
      watch: async ({ name }, emit, signal) =>
        (await import('../../engine/clusters/workloads.ts')).watchWorkloads(name, emit, signal),
    },
  };
}
