import type { ModelTopicValues } from '../../../shared/common/ipc/models.ts';
import type { TopicHandlers } from '../dispatch.ts';
import type { Forwards } from '../forwards.ts';
import type { OwnRuns } from '../own-runs.ts';
import type { PickedFiles } from '../picked-files.ts';

const SHOWN_RUNS = 50;

export function modelTopicHandlers(
  runs: OwnRuns,
  picked: PickedFiles,
  forwards: Forwards,
): Pick<TopicHandlers, keyof ModelTopicValues> {
  return {
    modelRuns: {
      watch: (_input, emit, signal) =>
        runs.watch((all) => emit(all.filter(({ model }) => model).slice(-SHOWN_RUNS)), signal),
    },
    model: {
      watch: async (ref, emit, signal) => {
        picked.checkTarget(ref.target);
        (await import('../../engine/models/views/watch-model.ts')).watchModel(ref, emit, signal);
      },
    },
    forwards: { watch: (ref, emit, signal) => forwards.watch(ref, emit, signal) },
  };
}
