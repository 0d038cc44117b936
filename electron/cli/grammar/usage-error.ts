// Turns the parser's complaint into an error that says what to type instead.
import type { Command, CommanderError } from 'commander';
import { InputError } from '../../../shared/common/errors.ts';

/** Likely mistakes, by the command and the start of the parser's message. */
const HINTS: [mistake: RegExp, hint: string][] = [
  [/^slipway app: unknown command '(list|status)'/, "`slipway model status MODEL` shows a model's applications."],
  [/^slipway app: unknown command 'logs'/, '`slipway model logs MODEL` prints their logs.'],
  [/^slipway app exec: unknown option/, 'Put Slipway\'s options first, then "--", then the command.'],
  [/^slipway model \w+: unknown option '(-m|--model)'/, "Here the model's name is an argument, with no flag."],
  [/^slipway cluster create: unknown option '--(workers|control)/, 'Use --set workers=N or --set controlPlanes=N.'],
  [/^slipway settings: too many/, '`slipway settings` shows them, and `slipway settings set NAME VALUE` changes one.'],
  [/: too many arguments/, 'Put no space around an "=", and put a value that has spaces in quotes.'],
];

/** The deepest command that `words` name, as it is typed. */
function commandNamed(program: Command, words: readonly string[]): string {
  const path = [program];
  for (const word of words) {
    const inner = path.at(-1)?.commands.find((command) => command.name() === word);
    if (inner) path.push(inner);
  }
  return path.map((command) => command.name()).join(' ');
}

/** For a command that was typed without its group, as in `slipway deploy`. */
function groupsWith(program: Command, mistake: string): string | undefined {
  const word = /^slipway: unknown command '(.*)'/.exec(mistake)?.[1];
  const groups = program.commands.filter(({ commands }) => commands.some((command) => command.name() === word));
  if (groups.length === 0) return undefined;
  return `Try ${groups.map((group) => `\`slipway ${group.name()} ${word}\``).join(' or ')}.`;
}

function complaintOf({ code, message }: CommanderError): string {
  if (code === 'commander.help') return 'Name a command.';
  const complaint = message.replace(/^error: /, '');
  // Commander goes on to quote the arguments, and one may be a password that lost its name.
  return code === 'commander.excessArguments' ? complaint.replace(/(got \d+):.*/s, '$1.') : complaint;
}

export function usageError(error: CommanderError, program: Command, words: readonly string[]): InputError {
  const command = commandNamed(program, words);
  const message = complaintOf(error);
  const mistake = `${command}: ${message}`;
  const hint = groupsWith(program, mistake) ?? HINTS.find(([pattern]) => pattern.test(mistake))?.[1];
  const remedy = [hint, `\`${command} --help\` shows how it is used.`].filter(Boolean).join('\n');
  return new InputError('usage', message, { remedy });
}
