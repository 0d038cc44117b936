import type { DesktopTopicValues } from '../../../shared/common/ipc/desktop.ts';
import { watchHistory } from '../../engine/history/history.ts';
import type { TopicHandlers } from '../dispatch.ts';
import type { LiveSettings } from '../live-settings.ts';

export function desktopTopicHandlers(settings: LiveSettings): Pick<TopicHandlers, keyof DesktopTopicValues> {
  return {
    settings: { watch: (_input, emit, signal) => settings.watch(emit, signal) },
    history: { watch: (_input, emit, signal) => watchHistory(emit, signal) },
  };
}
