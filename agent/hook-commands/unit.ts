import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { LogLevel } from '../../shared/logs.ts';
import { effectiveConfig } from '../../shared/models/config.ts';
import { type HookCommand, ownValue } from './command.ts';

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
    run({ context, positionals, values, switches }) {
      const level = switches.has('debug') ? 'DEBUG' : (values.get('log-level') ?? 'INFO');
      context.log(LEVELS[level.toUpperCase()] ?? 'info', positionals.join(' '));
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
  'resource-get': {
    usage: '<name>',
    takes: [1, 1],
    async run({ context: { application, host }, positionals: [name = ''] }) {
      const image = ownValue(application.resources, name);
      if (!ownValue(application.charm.info.resources, name)) throw new Error(`the charm has no resource "${name}"`);
      if (!image) throw new Error(`resource "${name}" is not set: give it with --resource ${name}=IMAGE`);
      const path = join(host.resourcesDir, `${encodeURIComponent(name)}.yaml`);
      const { registrypath, username = '', password = '' } = image;
      await mkdir(host.resourcesDir, { recursive: true, mode: 0o700 });
      await writeFile(path, stringify({ registrypath, username, password }, { version: '1.1', lineWidth: 0 }), {
        mode: 0o600,
      });
      return path;
    },
  },
  'credential-get': {
    usage: '',
    takes: [0, 0],
    run({ context: { application, host } }) {
      if (!application.trust) throw new Error('permission denied: the application was not deployed with --trust');
      return host.cloudCredential();
    },
  },
} satisfies Record<string, HookCommand>;
