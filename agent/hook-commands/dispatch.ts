import { stringify } from 'yaml';
import { messageOf } from '../../shared/common/errors.ts';
import type { HookCommandName } from '../../shared/common/models/agent-image.ts';
import { ownValue } from '../../shared/common/maps.ts';
import type { CommandResult, HookRequest } from '../remote/hook-protocol.ts';
import type { HookContext } from '../uniter/context.ts';
import { ACTION_COMMANDS } from './actions.ts';
import { oneOf, parseArguments, UsageError } from './arguments.ts';
import { BINDING_COMMANDS } from './bindings.ts';
import { type HookCommand, unsupported } from './command.ts';
import { GOAL_STATE_COMMANDS } from './goal-state.ts';
import { PAYLOAD_COMMANDS } from './payloads.ts';
import { POD_SPEC_COMMANDS } from './pod-spec.ts';
import { PORT_COMMANDS } from './ports.ts';
import { RELATION_COMMANDS } from './relations.ts';
import { SECRET_COMMANDS } from './secrets.ts';
import { STATE_COMMANDS } from './state.ts';
import { STATUS_COMMANDS } from './status.ts';
import { STORAGE_COMMANDS } from './storage.ts';
import { UNIT_COMMANDS } from './unit.ts';

const COMMANDS: Record<HookCommandName, HookCommand> = {
  ...ACTION_COMMANDS,
  ...BINDING_COMMANDS,
  ...GOAL_STATE_COMMANDS,
  ...PORT_COMMANDS,
  ...PAYLOAD_COMMANDS,
  ...POD_SPEC_COMMANDS,
  ...RELATION_COMMANDS,
  ...SECRET_COMMANDS,
  ...STATE_COMMANDS,
  ...STATUS_COMMANDS,
  ...STORAGE_COMMANDS,
  ...UNIT_COMMANDS,
  'add-metric': unsupported('Slipway collects no metrics'),
  'juju-reboot': unsupported('a unit on Kubernetes has no machine to reboot'),
  'leader-get': unsupported('there are no leader settings; use an application secret'),
  'leader-set': unsupported('there are no leader settings; use an application secret'),
};

const FORMATS = ['smart', 'json', 'yaml'] as const;

function render(value: unknown, format: (typeof FORMATS)[number]): string {
  if (value === undefined) return '';
  if (format === 'json') return `${JSON.stringify(value)}\n`;
  if (format === 'smart') {
    if (value === null || value === '') return '';
    if (typeof value === 'boolean') return value ? 'True\n' : 'False\n';
    if (typeof value === 'string') return `${value}\n`;
    if (Array.isArray(value) && value.every((item) => typeof item === 'string'))
      return value.map((item) => `${item}\n`).join('');
  }
  // Charms read the output with PyYAML, for which an unquoted `yes` is a boolean.
  return stringify(value, { version: '1.1', lineWidth: 0 });
}

/** Exit 2 for a wrong command line, and 1 for a refusal. */
export async function runHookCommand(context: HookContext, request: HookRequest): Promise<CommandResult> {
  const { command: name, args, stdin, readFile } = request;
  try {
    const command = ownValue<HookCommand>(COMMANDS, name);
    if (!command) throw new UsageError(`there is no hook command "${name}"`);
    const usage = `${name} ${command.usage}`.trim();
    const parsed = parseArguments(args, { format: 'value', help: 'switch', h: '--help', ...command.flags });
    if (parsed.switches.has('help'))
      return { code: 0, stdout: `Usage: ${usage}\n${command.moreHelp?.(context) ?? ''}`, stderr: '' };

    const format = oneOf('format', parsed.values.get('format') ?? 'smart', FORMATS);
    const [fewest, most] = command.takes;
    const given = parsed.positionals.length;
    if (given < fewest || given > most)
      throw new UsageError(`too ${given < fewest ? 'few' : 'many'} arguments; usage: ${usage}`);
    return { code: 0, stdout: render(await command.run({ ...parsed, context, stdin, readFile }), format), stderr: '' };
  } catch (error) {
    return { code: error instanceof UsageError ? 2 : 1, stdout: '', stderr: `ERROR ${messageOf(error)}\n` };
  }
}
