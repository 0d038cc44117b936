// What may come next on a command line, read from the grammar itself.
import type { Argument, Command, Option } from 'commander';
import type { Invocation } from '../invocation.ts';
import { type Candidate, namesFor, type Slot } from './names.ts';

export type Completions = Candidate[] | 'files';

const PATH = /\b(file|answers|charm|bundle|directory|folder|dir|path|program|tar)\b/;

interface Position {
  command: Command;
  operands: string[];
  /** The option whose value comes next. */
  awaiting?: Option;
  /** By attribute name, the values of the options so far. */
  given: Record<string, string>;
  isPastOptions: boolean;
}

function optionsOf(command: Command): Option[] {
  const help = command.createHelp();
  const inherited = command.parent ? optionsOf(command.parent).filter(({ long }) => long !== '--help') : [];
  return [...help.visibleOptions(command), ...inherited];
}

function findOption(command: Command, flag: string): Option | undefined {
  return optionsOf(command).find(({ long, short }) => flag === long || flag === short);
}

function splitFlag(word: string): [flag: string, value?: string] {
  const at = word.startsWith('--') ? word.indexOf('=') : -1;
  return at < 0 ? [word] : [word.slice(0, at), word.slice(at + 1)];
}

function positionAfter(program: Command, words: readonly string[]): Position {
  const at: Position = { command: program, operands: [], given: {}, isPastOptions: false };
  for (const word of words) {
    if (at.awaiting) {
      at.given[at.awaiting.attributeName()] = word;
      at.awaiting = undefined;
    } else if (word === '--' && !at.isPastOptions) {
      at.isPastOptions = true;
    } else if (word.startsWith('-') && !at.isPastOptions) {
      const [flag, value] = splitFlag(word);
      const option = findOption(at.command, flag);
      if (option && value !== undefined) at.given[option.attributeName()] = value;
      else if (option?.required) at.awaiting = option;
    } else {
      const inner = at.operands.length === 0 && at.command.commands.find((one) => one.name() === word);
      if (inner) at.command = inner;
      else if (word !== 'help' || at.command.commands.length === 0) at.operands.push(word);
    }
  }
  return at;
}

async function valuesFor(part: Option | Argument, placeholder: string, at: Position): Promise<Completions> {
  if (part.argChoices) return part.argChoices.map((word) => ({ word }));
  const slot: Slot = { ...at, name: part.name(), description: part.description };
  return (await namesFor(slot).catch(() => [])) ?? (PATH.test(placeholder.toLowerCase()) ? 'files' : []);
}

function optionValues(option: Option, at: Position): Promise<Completions> {
  return valuesFor(option, /[<[](.*)[>\]]/.exec(option.flags)?.[1] ?? '', at);
}

async function candidates(at: Position, current: string): Promise<Completions> {
  const { command, awaiting, operands } = at;
  if (awaiting) return optionValues(awaiting, at);
  if (current.startsWith('-') && !at.isPastOptions) {
    const [flag, value] = splitFlag(current);
    if (value === undefined)
      return optionsOf(command).flatMap(({ long, description }) => (long ? [{ word: long, description }] : []));
    const option = findOption(command, flag);
    const values = option?.required ? await optionValues(option, at) : [];
    return values === 'files' ? values : values.map((one) => ({ ...one, word: `${flag}=${one.word}` }));
  }
  if (command.commands.length > 0) {
    const inner = operands.length === 0 ? command.createHelp().visibleCommands(command) : [];
    return inner.map((one) => ({ word: one.name(), description: one.description() }));
  }
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands.length] ?? (last?.variadic ? last : undefined);
  return argument ? valuesFor(argument, argument.name(), at) : [];
}

/** The last of `words` is the one being typed, and may be empty. */
export async function complete(program: Command, words: readonly string[]): Promise<Completions> {
  const current = words.at(-1) ?? '';
  const found = await candidates(positionAfter(program, words.slice(0, -1)), current);
  return found === 'files' ? found : found.filter(({ word }) => word.startsWith(current) && !/\p{Cc}/u.test(word));
}

export async function printCompletions({ output }: Invocation, program: Command, words: string[]): Promise<void> {
  const found = await complete(program, words);
  if (found === 'files') return output.print(':files');
  const lines = found.map(({ word, description = '' }) => `${word}\t${description.replaceAll(/\p{Cc}/gu, ' ')}`);
  output.print([...lines, ':words'].join('\n'));
}
