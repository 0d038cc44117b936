import { messageOf } from '../../shared/errors.ts';
import type { DesktopTopicValues } from '../../shared/ipc-desktop.ts';
import { joinBatches, toBatch } from '../../shared/log-batch.ts';
import { watchHistory } from '../history/history.ts';
import { followRunLog } from '../history/run-log.ts';
import type { TopicHandlers } from './dispatch.ts';
import type { LiveSettings } from './live-settings.ts';

export function desktopTopicHandlers(settings: LiveSettings): Pick<TopicHandlers, keyof DesktopTopicValues> {
  return {
    settings: { watch: (_input, emit, signal) => settings.watch(emit, signal) },
    history: { watch: (_input, emit, signal) => watchHistory(emit, signal) },
    runLog: {
      watch: ({ id }, emit, signal) =>
        void followRunLog(id, (lines) => emit(toBatch(lines)), signal).catch((error: unknown) =>
          emit(toBatch([{ time: Date.now(), source: 'slipway', level: 'warn', text: messageOf(error) }])),
        ),
      merge: joinBatches,
    },
  };
}
