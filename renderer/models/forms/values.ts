// What the forms hold is text, as typed. These functions validate that text, and work out what to send.
import { messageOf } from '../../../shared/common/errors.ts';
import { ownValue } from '../../../shared/common/maps.ts';
import { checkActionParams, parseActionParams } from '../../../shared/common/models/action-params.ts';
import type { CharmAction } from '../../../shared/common/models/charm.ts';
import { configProblem, parseConfigValue, type Config, type Options } from '../../../shared/common/models/config.ts';

export type Texts = Record<string, string>;
export type Problems = Record<string, string | undefined>;

export const hasAny = (problems: Problems): boolean => Object.values(problems).some(Boolean);

/** What each field starts with: the user's value, or else the charm's. */
export function configTexts(options: Options, set: Config = {}): Texts {
  return Object.fromEntries(
    Object.entries(options).map(([name, option]) => [name, String(ownValue(set, name) ?? option.default ?? '')]),
  );
}

export function configProblems(options: Options, texts: Texts): Problems {
  return Object.fromEntries(
    Object.entries(options).map(([name, { type }]) => {
      const text = texts[name] ?? '';
      const problem = text.trim() === '' ? undefined : configProblem(type, text);
      // The upper limit is noise unless that is what is wrong.
      const brief = /^\s*[+-]?\d+\s*$/.test(text) ? problem : problem?.replace(/ of at most \d+/, '');
      return [name, brief && `This ${brief}.`];
    }),
  );
}

/** Only what was edited. A field that is back at its default, or is blank and not for text, follows the charm again. */
export function configChanges(options: Options, set: Config, texts: Texts): { set: Texts; reset: string[] } {
  const before = configTexts(options, set);
  const edited = Object.entries(options)
    .map(([name, option]) => ({ name, option, text: texts[name] ?? '' }))
    .filter(({ name, text }) => text !== before[name]);
  const isDefault = ({ option: { type, default: fallback }, text }: (typeof edited)[number]): boolean =>
    type === 'string' ? text === (fallback ?? '') : text.trim() === '' || parseConfigValue(type, text) === fallback;
  return {
    set: Object.fromEntries(edited.filter((one) => !isDefault(one)).map(({ name, text }) => [name, text])),
    reset: edited.filter((one) => isDefault(one) && Object.hasOwn(set, one.name)).map(({ name }) => name),
  };
}

export const filledIn = (texts: Texts): Texts => Object.fromEntries(Object.entries(texts).filter(([, text]) => text));

export function paramProblems(action: CharmAction, texts: Texts): Problems {
  return Object.fromEntries(
    Object.entries(action.params).map(([name, schema]) => {
      const alone = { ...action, params: { [name]: schema }, required: action.required.filter((key) => key === name) };
      try {
        checkActionParams(alone, parseActionParams(alone, filledIn({ [name]: ownValue(texts, name) ?? '' })));
        return [name, undefined];
      } catch (error) {
        return [name, messageOf(error)];
      }
    }),
  );
}
