// The shapes that several of a charm's files share. Every value arrives as the text that was written.
import * as z from 'zod/mini';
import { parseConfigValue } from '../../../../shared/common/models/config.ts';

export const text = z.nullish(z.string());

export function matching(pattern: RegExp, rule: string): z.ZodMiniString<string> {
  return z.string().check(z.regex(pattern, rule));
}

export const Name = matching(
  /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/,
  'must be lower-case letters, digits and hyphens, starting with a letter',
);
export const Key = matching(/^(?!__proto__$)[^\s=]+$/, 'must be a name with no space and no "="');
export const Flag = z.pipe(
  matching(/^(true|false|yes|no|on|off)$/i, 'must be true or false'),
  z.transform((written) => parseConfigValue('boolean', written) === true),
);
export const Count = z.pipe(matching(/^\d{1,9}$/, 'must be a whole number, 0 or more'), z.transform(Number));
