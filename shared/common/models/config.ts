// A charm's configuration: from the text that a user types to the typed values that `config-get` gives.
import { InputError } from '../errors.ts';
import { suggestion } from '../suggestion.ts';
import type { ConfigOption, ConfigValue } from './charm.ts';
import { ownValue } from '../maps.ts';

export type Options = Record<string, ConfigOption>;
export type Config = Record<string, ConfigValue>;

const EXPECTED: Record<ConfigOption['type'], string> = {
  string: 'text',
  int: 'a whole number, such as 8080',
  float: 'a number, such as 0.5',
  boolean: 'true or false',
  secret: "a secret's URI, such as secret:9m4e2mr0ui3e8a215n4g",
};

/** `undefined` when the text is no value of that type. */
export function parseConfigValue(type: ConfigOption['type'], text: string): ConfigValue | undefined {
  if (type === 'string') return text;
  const word = text.trim();
  if (type === 'secret') return /^secret:(\/\/[\w-]+\/)?[\w-]+$/.test(word) ? word : undefined;
  if (type === 'boolean')
    return /^(true|yes|on)$/i.test(word) ? true : /^(false|no|off)$/i.test(word) ? false : undefined;
  const number = Number(word);
  if (type === 'int') return /^[+-]?\d+$/.test(word) && Number.isSafeInteger(number) ? number + 0 : undefined;
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(word) && Number.isFinite(number) ? number : undefined;
}

/** What is wrong with the text, for a form to show beside its field. */
export function configProblem(type: ConfigOption['type'], text: string): string | undefined {
  if (parseConfigValue(type, text) !== undefined) return undefined;
  if (type === 'int' && /^[+-]?\d+$/.test(text.trim())) return `takes a number of at most ${Number.MAX_SAFE_INTEGER}`;
  // What was typed in place of a secret's URI may be the secret.
  const given = type === 'secret' ? '' : `, not ${JSON.stringify(text.slice(0, 60))}`;
  return `takes ${EXPECTED[type]}${given}`;
}

export function optionNamed(options: Options, name: string): ConfigOption {
  const option = ownValue(options, name);
  if (option) return option;
  const known = Object.keys(options);
  throw new InputError('invalid-config', `The charm has no option ${JSON.stringify(name)}.${suggestion(name, known)}`, {
    remedy: known.length > 0 ? `Its options are: ${known.join(', ')}.` : 'It has no options at all.',
  });
}

export function parseConfig(options: Options, given: Record<string, string>): Config {
  return Object.fromEntries(
    Object.entries(given).map(([name, text]) => {
      const { type } = optionNamed(options, name);
      const value = parseConfigValue(type, text);
      if (value !== undefined) return [name, value];
      throw new InputError('invalid-config', `The option "${name}" ${configProblem(type, text)}.`, {
        remedy: 'Correct the value and try again. Nothing was changed.',
      });
    }),
  );
}

/** What the charm sees: the user's values over the defaults. An option with neither is left out. */
export function effectiveConfig(options: Options, set: Config): Config {
  return Object.fromEntries(
    Object.entries(options).flatMap(([name, option]) => {
      const value = Object.hasOwn(set, name) ? set[name] : option.default;
      return value === undefined ? [] : [[name, value]];
    }),
  );
}
