import { ownValue } from '../../shared/common/maps.ts';

/** The command line itself is wrong. Exit 2. */
export class UsageError extends Error {}

/** By name without dashes. A string other than the two kinds is the name of the flag that it is short for. */
export type FlagKinds = Record<string, 'value' | 'switch' | `--${string}`>;

export interface Arguments {
  positionals: string[];
  values: Map<string, string>;
  switches: Set<string>;
}

/** Flags come before or after positionals, as `--flag value` or `--flag=value`; a switch may be `--flag=True`. */
export function parseArguments(args: readonly string[], kinds: FlagKinds): Arguments {
  const parsed: Arguments = { positionals: [], values: new Map(), switches: new Set() };
  const rest = args.values();
  for (const arg of rest) {
    if (arg === '--') {
      parsed.positionals.push(...rest);
      break;
    }
    const [, written, attached] = /^--?([a-zA-Z][\w-]*)(?:=(.*))?$/s.exec(arg) ?? [];
    if (written === undefined) {
      parsed.positionals.push(arg);
      continue;
    }
    const declared = ownValue(kinds, written);
    if (!declared) throw new UsageError(`unknown flag ${arg.split('=')[0]}`);
    const name = declared.startsWith('--') ? declared.slice(2) : written;
    if (kinds[name] === 'value') {
      const value = attached ?? rest.next().value;
      if (value === undefined) throw new UsageError(`${arg} needs a value`);
      parsed.values.set(name, value);
    } else if (isTrue(name, attached ?? 'true')) parsed.switches.add(name);
    else parsed.switches.delete(name);
  }
  return parsed;
}

function isTrue(name: string, text: string): boolean {
  if (/^(true|t|1)$/i.test(text)) return true;
  if (/^(false|f|0)$/i.test(text)) return false;
  throw new UsageError(`--${name} takes true or false, not "${text}"`);
}

/** Splits at the first `=`. The error never quotes the text, which may be a secret. */
export function keyAndValue(text: string): [string, string] {
  const at = text.indexOf('=');
  if (at < 1) throw new UsageError('expected arguments of the form key=value');
  return [text.slice(0, at), text.slice(at + 1)];
}

export function oneOf<Choice extends string>(what: string, text: string, choices: readonly Choice[]): Choice {
  const found = choices.find((choice) => choice === text);
  if (!found) throw new UsageError(`invalid ${what} "${text}": expected one of ${choices.join(', ')}`);
  return found;
}
