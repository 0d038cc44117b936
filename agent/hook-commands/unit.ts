import type { LogLevel } from '../../shared/common/logs.ts';
import { effectiveConfig } from '../../shared/common/models/config.ts';
import { ownValue } from '../../shared/common/maps.ts';
import { logTaken } from '../common/log.ts';
import type { HookCommand } from './command.ts';
import { RESOURCE_GET } from './resources.ts';

const LEVELS: Record<string, LogLevel> = {
  TRACE: 'debug',
  DEBUG: 'debug',
  WARN: 'warn',
  WARNING: 'warn',
  ERROR: 'error',
  CRITICAL: 'error',
};

export const UNIT_COMMANDS = {
  'juju-log': {
    usage: '[--log-level <level>] <message>',
    flags: { 'log-level': 'value', l: '--log-level', debug: 'switch' },
    takes: [1, Infinity],
    async run({ context, positionals, values, switches }) {
      const level = switches.has('debug') ? 'DEBUG' : (values.get('log-level') ?? 'INFO');
      context.log(LEVELS[level.toUpperCase()] ?? 'info', positionals.join(' '));
      await logTaken();
    },
  },
  'config-get': {
    usage: '[--all] [<key>]',
    flags: { all: 'switch', a: '--all' },
    takes: [0, 1],
    run({ context: { application }, positionals: [key], switches }) {
      const { options } = application.charm.info;
      const config = effectiveConfig(options, application.config);
      if (key !== undefined) return ownValue(config, key) ?? null;
      const unset = switches.has('all') ? Object.keys(options).map((name) => [name, null]) : [];
      return { ...Object.fromEntries(unset), ...config };
    },
  },
  'is-leader': { usage: '', takes: [0, 0], run: ({ context }) => context.isLeader() },
  'resource-get': RESOURCE_GET,
  'credential-get': {
    usage: '',
    takes: [0, 0],
    run({ context: { application, host } }) {
      if (!application.trust) throw new Error('permission denied: the application was not deployed with --trust');
      return host.cloudCredential();
    },
  },
} satisfies Record<string, HookCommand>;
