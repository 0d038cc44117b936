import { InputError } from '../shared/common/errors.ts';

/** The choices that the arguments name, or all of them when there are no arguments. */
export function choose<Choice extends string>(args: readonly string[], choices: readonly Choice[]): Choice[] {
  const unknown = args.find((arg) => !choices.some((choice) => choice === arg));
  if (unknown !== undefined) {
    throw new InputError('unknown-choice', `There is no "${unknown}".`, {
      remedy: `Choose from: ${choices.join(', ')}.`,
    });
  }
  return choices.filter((choice) => args.length === 0 || args.includes(choice));
}
