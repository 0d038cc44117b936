// The patterns of `${V#pattern}`: `*`, `?`, `[a-z]`, `[^a-z]` and `\`.

type Step = '*' | ((character: string) => boolean);

const MEMBER = String.raw`(?:\\.|[^\\\]\-])`;
const RANGE = new RegExp(`(${MEMBER})(?:-(${MEMBER}))?`, 'gsu');
// `\[` and `\\` come last and alone only in a malformed pattern.
const STEP = new RegExp(String.raw`\[(\^|(?!\^))((?:${MEMBER}(?:-${MEMBER})?)+)\]|\\.|.`, 'gsu');

const codeOf = (written: string): number => written.replace(/^\\(?=.)/s, '').codePointAt(0) ?? 0;

function stepOf([written, negated, members]: RegExpExecArray): Step {
  if (written === '*') return '*';
  if (written === '?') return () => true;
  if (written === '[' || written === '\\') return () => false;
  if (members === undefined) return (character) => codeOf(character) === codeOf(written);
  const ranges = [...members.matchAll(RANGE)].map(([, low = '', high = low]) => [codeOf(low), codeOf(high)] as const);
  return (character) =>
    ranges.some(([low, high]) => low <= codeOf(character) && codeOf(character) <= high) !== Boolean(negated);
}

/** `text` without the shortest or longest start that matches. An empty start does not count. */
export function withoutStart(text: string, pattern: string, which: 'shortest' | 'longest'): string {
  const characters = Array.from(text);
  let matches = [true, ...characters.map(() => false)];
  for (const step of Array.from(pattern.matchAll(STEP), stepOf)) {
    const before = matches;
    const first = before.indexOf(true);
    if (first === -1) return text;
    matches = before.map((_, length) =>
      step === '*' ? length >= first : before[length - 1] === true && step(characters[length - 1] ?? ''),
    );
  }
  const length = which === 'shortest' ? matches.indexOf(true, 1) : matches.lastIndexOf(true);
  return characters.slice(Math.max(length, 0)).join('');
}
