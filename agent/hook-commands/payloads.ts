import type { CharmData } from '../uniter/unit-state.ts';
import { oneOf } from './arguments.ts';
import type { HookCommand } from './command.ts';

function without({ payloads }: CharmData, name: string, id: string): CharmData['payloads'] {
  return payloads.filter((payload) => payload.class !== name || payload.id !== id);
}

export const PAYLOAD_COMMANDS = {
  'payload-register': {
    usage: '<type> <class> <id> [<label> ...]',
    takes: [3, Infinity],
    run({ context: { data }, positionals: [type = '', name = '', id = '', ...labels] }) {
      data.payloads = [...without(data, name, id), { type, class: name, id, labels, status: 'running' }];
    },
  },
  'payload-unregister': {
    usage: '<class> <id>',
    takes: [2, 2],
    run({ context: { data }, positionals: [name = '', id = ''] }) {
      data.payloads = without(data, name, id);
    },
  },
  'payload-status-set': {
    usage: '<class> <id> <status>',
    takes: [3, 3],
    run({ context: { data }, positionals: [name, id, status = ''] }) {
      const payload = data.payloads.find((one) => one.class === name && one.id === id);
      if (!payload) throw new Error(`payload ${name}/${id} not found`);
      payload.status = oneOf('status', status, ['starting', 'running', 'stopping', 'stopped']);
    },
  },
} satisfies Record<string, HookCommand>;
