// All that the page may ask for. The first screen needs little of the engine, so the rest loads when it is first used.
import { app } from 'electron';
import { callInputs } from '../../shared/common/ipc/contract.ts';
import { allPlatforms } from '../engine/platforms/index.ts';
import type { CallHandlers, TopicHandlers } from './dispatch.ts';
import type { FileDialogs } from './file-dialogs.ts';
import { Forwards } from './forwards.ts';
import type { LiveSettings } from './live-settings.ts';
import { logCallHandlers, logTopicHandlers } from './log-view/handlers.ts';
import { LogViews } from './log-view/log-views.ts';
import type { OwnRuns } from './own-runs.ts';
import type { PickedFiles } from './picked-files.ts';
import { type MenuEvents, topicHandlers } from './topics.ts';

interface Parts {
  runs: OwnRuns;
  dialogs: FileDialogs;
  picked: PickedFiles;
  settings: LiveSettings;
  menu: MenuEvents;
}

/** Each call waits for `load`, which runs once. */
function onFirstUse<Handlers extends object>(load: () => Promise<Handlers>): Handlers {
  let loading: Promise<Handlers> | undefined;
  const handlerOf =
    (name: string) =>
    async (input: unknown): Promise<unknown> => {
      const handlers = (await (loading ??= load())) as Record<string, (input: unknown) => unknown>;
      return handlers[name]?.(input);
    };
  return Object.fromEntries(Object.keys(callInputs).map((name) => [name, handlerOf(name)])) as Handlers;
}

export function pageHandlers(parts: Parts): { calls: CallHandlers; topics: TopicHandlers } {
  const { runs, dialogs, picked, settings } = parts;
  const forwards = new Forwards();
  const logs = new LogViews();
  return {
    calls: {
      ...onFirstUse(async () => ({
        ...(await import('./calls/index.ts')).callHandlers(runs, dialogs, picked, forwards),
        ...(await import('./calls/desktop.ts')).desktopCallHandlers(dialogs, picked, settings),
      })),
      ...logCallHandlers(logs, dialogs),
      'app.info': () => ({ version: app.getVersion(), platforms: allPlatforms().map(({ info }) => info) }),
    },
    topics: { ...topicHandlers(parts, forwards), ...logTopicHandlers(logs, picked) },
  };
}
