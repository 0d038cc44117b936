import { isUtf8 } from 'node:buffer';
import { ownValue } from '../../../shared/common/maps.ts';
import { withoutStart } from './glob.ts';
import { badTemplate, type Expression, type Part } from './syntax.ts';

const MAX_RESULT = 8 * 1024 * 1024;

export type Values = Readonly<Record<string, string | undefined>>;

/** One `${…}` of the template, with the user's value that replaces it. */
export interface Substitution {
  variable: string;
  text: string;
  line: number;
  /** Why the expression has no result for this value. */
  problem?: string;
}

/** Joined up, the pieces are the text that clusterctl makes. A default counts as the template's own text. */
export function evaluate(parts: readonly Part[], values: Values): (string | Substitution)[] {
  let size = 0;
  return parts.flatMap((part): (string | Substitution)[] => {
    if (typeof part === 'string') return [part];
    const { variable, operator, line } = part;
    const value = ownValue(values, variable) ?? '';
    if (operator === 'default' && value === '') return evaluate(part.args, values);
    const args = operator === 'default' ? [] : part.args.map((arg) => evaluate([arg], values));
    const failed = args.flat().filter((piece) => typeof piece !== 'string' && piece.problem);
    if (failed.length > 0) return failed;
    const text = resultOf(part, value, args.map(joined));
    if (text === undefined) return [{ variable, text: '', line, problem: 'takes a part of it that it does not have' }];
    limit((size += text.length), line);
    return [text && { variable, text, line }];
  });
}

export function joined(pieces: readonly (string | Substitution)[]): string {
  return pieces.map((piece) => (typeof piece === 'string' ? piece : piece.text)).join('');
}

function limit(size: number, line: number): void {
  if (size > MAX_RESULT) throw badTemplate(`By line ${line} its variables come to over 8 MiB, which is the limit.`);
}

const reversed = (text: string): string => Array.from(text).reverse().join('');

// Go maps each character to one character, so ß has no capital.
const upper = (one: string): string => (Array.from(one.toUpperCase()).length === 1 ? one.toUpperCase() : one);
const lower = (one: string): string => Array.from(one.toLowerCase())[0] ?? one;

function resultOf({ operator, line }: Expression, value: string, [first = '', second]: string[]): string | undefined {
  switch (operator) {
    case 'length':
      return String(Buffer.byteLength(value));
    case '^':
      return value.replace(/./su, upper);
    case '^^':
      return value.replaceAll(/./gsu, upper);
    case ',':
      return value.replace(/./su, lower);
    case ',,':
      return value.replaceAll(/./gsu, lower);
    case ':':
      return substring(value, first, second);
    case '#':
    case '##':
      return withoutStart(value, first, operator === '#' ? 'shortest' : 'longest');
    case '%':
    case '%%':
      return reversed(withoutStart(reversed(value), reversed(first), operator === '%' ? 'shortest' : 'longest'));
    case '/':
      return value.replace(first, () => second ?? '');
    case '//': {
      const between = first === '' ? ['', ...Array.from(value), ''] : value.split(first);
      limit(between.length * (second?.length ?? 0), line);
      return between.join(second ?? '');
    }
    case '/#':
      return second !== undefined && value.startsWith(first) ? second + value.slice(first.length) : value;
    case '/%':
      return second !== undefined && value.endsWith(first)
        ? value.slice(0, value.length - first.length) + second
        : value;
    default:
      return value;
  }
}

/** Offsets are in bytes. Returns nothing where clusterctl fails: a negative length, or half a character. */
function substring(value: string, offset: string, length: string | undefined): string | undefined {
  if (![offset, length ?? '0'].every((number) => /^[+-]?\d+$/.test(number))) return value;
  const bytes = Buffer.from(value);
  const start = Number(offset) < 0 ? Math.max(bytes.length + Number(offset), 0) : Number(offset);
  const end = length === undefined ? bytes.length : start + Number(length);
  if (end < start && end < bytes.length) return undefined;
  const part = bytes.subarray(start, end);
  return isUtf8(part) ? part.toString() : undefined;
}
