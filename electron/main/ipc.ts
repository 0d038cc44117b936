import type { IpcMainEvent, IpcMainInvokeEvent, WebContents } from 'electron';
import { CHANNELS, JSON_TOPICS } from '../../shared/common/ipc/channels.ts';
import {
  dispatchCall,
  openSubscription,
  type CallHandlers,
  type Subscription,
  type TopicHandlers,
} from './dispatch.ts';
import { APP_ORIGIN } from './protocol.ts';

/** Serves the contract to one page. Handlers hang from its own `ipc`, so no other web contents can reach them. */
export function serveIpc(
  page: WebContents,
  calls: CallHandlers,
  topics: TopicHandlers,
  onDrop: (path: string) => void,
): void {
  const subscriptions = new Map<string, Subscription>();

  const isTrusted = ({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean =>
    senderFrame !== null && senderFrame.parent === null && senderFrame.origin === APP_ORIGIN;

  const listen = (channel: string, handle: (id: string, name: unknown, input: unknown) => void): void => {
    page.ipc.on(channel, (event, id: unknown, name: unknown, input: unknown) => {
      if (isTrusted(event) && typeof id === 'string') handle(id, name, input);
    });
  };

  const close = (id: string): void => {
    subscriptions.get(id)?.close();
    subscriptions.delete(id);
  };
  const closeAll = (): void => subscriptions.forEach((_subscription, id) => close(id));

  page.ipc.handle(CHANNELS.call, (event, name: unknown, input: unknown) => {
    if (!isTrusted(event)) throw new Error('Only the Slipway page may call the main process.');
    return dispatchCall(calls, name, input);
  });
  listen(CHANNELS.subscribe, (id, name, input) => {
    close(id);
    const subscription = openSubscription(topics, name, input, (result) => {
      const sent =
        result.ok && JSON_TOPICS.has(String(name)) ? { ok: true, value: JSON.stringify(result.value) } : result;
      if (!page.isDestroyed()) page.send(`${CHANNELS.deliver}:${id}`, sent);
    });
    if (subscription) subscriptions.set(id, subscription);
  });
  listen(CHANNELS.acknowledge, (id) => subscriptions.get(id)?.acknowledge());
  listen(CHANNELS.unsubscribe, close);
  listen(CHANNELS.drop, onDrop);

  // A page that reloads or crashes never unsubscribes.
  page.on('did-navigate', closeAll);
  page.on('render-process-gone', closeAll);
  page.on('destroyed', closeAll);
}
