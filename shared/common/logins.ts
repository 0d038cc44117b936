import type { Answers } from './answers.ts';
import { mapTexts } from './maps.ts';

/** The checks refuse a password outside the variables, but unfinished answers are saved without the checks. */
export function withoutLogins(answers: Answers): Answers {
  const addresses = [
    answers.proxy?.http,
    answers.proxy?.https,
    ...Object.values(answers.registries ?? {}).map(({ mirror }) => mirror),
  ];
  return mapTexts(answers, (text) =>
    addresses.includes(text)
      ? text.replace(/^(\w+:\/\/)?.*@/s, '$1')
      : text.replaceAll(/(:\/\/[^\s/:@]*):[^\s/]+@/g, '$1@'),
  );
}
