import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CHANNELS } from '../../shared/common/ipc/channels.ts';
import type { Bridge } from '../../shared/common/ipc/contract.ts';

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(CHANNELS.call, name, input),

  subscribe(name, input, listener) {
    // Unique across reloads, so that a message meant for the previous page finds no listener.
    const id = crypto.randomUUID();
    const channel = `${CHANNELS.deliver}:${id}`;
    ipcRenderer.on(channel, (_event, result: Parameters<typeof listener>[0]) => {
      try {
        listener(result);
      } finally {
        ipcRenderer.send(CHANNELS.acknowledge, id);
      }
    });
    ipcRenderer.send(CHANNELS.subscribe, id, name, input);
    return () => {
      ipcRenderer.removeAllListeners(channel);
      ipcRenderer.send(CHANNELS.unsubscribe, id);
    };
  },

  drop(file) {
    // Only a File that came from the user has a path: the page cannot make one up.
    const path = webUtils.getPathForFile(file as File);
    if (path) ipcRenderer.send(CHANNELS.drop, path);
    return path;
  },
};

contextBridge.exposeInMainWorld('slipway', bridge);
