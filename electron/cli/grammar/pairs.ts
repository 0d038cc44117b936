import { InputError } from '../../../shared/common/errors.ts';

/** Splits each at its first `=`. A later value replaces an earlier one. `what` is the flag or command that got them. */
export function parsePairs(what: string, pairs: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair, index) => {
      const at = pair.indexOf('=');
      if (at > 0) return [pair.slice(0, at), pair.slice(at + 1)];
      // The argument is not quoted, since it may be a password that lost its name.
      const which = pairs.length > 1 ? `number ${index + 1} of those given` : 'what was given';
      throw new InputError('usage', `${what} takes KEY=VALUE, and ${which} is not of that form.`, {
        remedy: 'Put no space around the "=", and put a value that has spaces in quotes.',
      });
    }),
  );
}
