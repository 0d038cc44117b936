// All that the page may ask for. The first screen needs little of the engine, so the rest loads when it is first used.
import { app } from 'electron';
import { callInputs } from '../../shared/common/ipc/contract.ts';
import type { ModelRef } from '../../shared/common/models/views.ts';
import { allPlatforms } from '../engine/platforms/index.ts';
import type { CallHandlers, Parts, TopicHandlers } from './dispatch.ts';
import { logHandlers } from './log-view/handlers.ts';
import { topicHandlers } from './topics.ts';

/** Hands a call to the handlers that `load` gives. It runs once, at the first call. */
function onFirstUse<Handlers extends object>(load: () => Promise<Handlers>, { picked }: Parts): Handlers {
  let loading: Promise<Handlers> | undefined;
  const handlerOf =
    (name: string) =>
    async (input?: { ref?: ModelRef }): Promise<unknown> => {
      // Checked here for every call about a model, since a kubeconfig can run a program.
      if (input?.ref) picked.checkTarget(input.ref.target);
      const handlers = (await (loading ??= load())) as Record<string, (input: unknown) => unknown>;
      return handlers[name]?.(input);
    };
  return Object.fromEntries(Object.keys(callInputs).map((name) => [name, handlerOf(name)])) as Handlers;
}

export function pageHandlers(parts: Parts): { calls: CallHandlers; topics: TopicHandlers } {
  const logs = logHandlers(parts);
  return {
    calls: {
      ...onFirstUse(async () => (await import('./calls/index.ts')).callHandlers(parts), parts),
      ...logs.calls,
      'app.info': () => ({ version: app.getVersion(), platforms: allPlatforms().map(({ info }) => info) }),
    },
    topics: { ...topicHandlers(parts), ...logs.topics },
  };
}
