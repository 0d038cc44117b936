import type { Command, CommanderError } from 'commander';
import { InputError } from '../../../shared/errors.ts';

/** The deepest command that `words` name, as it is typed. */
function commandNamed(program: Command, words: readonly string[]): string {
  const path = [program];
  for (const word of words) {
    const inner = path.at(-1)?.commands.find((command) => command.name() === word);
    if (inner) path.push(inner);
  }
  return path.map((command) => command.name()).join(' ');
}

export function usageError(error: CommanderError, program: Command, words: readonly string[]): InputError {
  const message = error.code === 'commander.help' ? 'Name a command.' : error.message.replace(/^error: /, '');
  return new InputError('usage', message, {
    remedy: `\`${commandNamed(program, words)} --help\` shows how it is used.`,
  });
}
