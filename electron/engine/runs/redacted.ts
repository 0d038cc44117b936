export type Redact = (text: string) => string;

/** The fields that hold free text. The others hold names and states, which a short password could be part of. */
const FREE_TEXT = new Set(['text', 'message', 'summary', 'remedy', 'detail', 'logTail']);

/** A copy of plain data, with `redact` applied to its free text. */
export function redacted<Value>(value: Value, redact: Redact, isFreeText = true): Value {
  if (typeof value === 'string') return (isFreeText ? redact(value) : value) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => redacted(item, redact, isFreeText)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const copy = { ...value };
  for (const key in copy) copy[key] = redacted(copy[key], redact, FREE_TEXT.has(key));
  return copy;
}

/** For a large value that comes again and again with few changes: only text that the last one lacked is searched. */
export function repeatedlyRedacted(redact: Redact): <Value>(value: Value) => Value {
  let known = new Map<string, string>();
  return (value) => {
    const before = known;
    known = new Map();
    return redacted(value, (text) => {
      const clean = known.get(text) ?? before.get(text) ?? redact(text);
      known.set(text, clean);
      return clean;
    });
  };
}
