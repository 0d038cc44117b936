export type Redact = (text: string) => string;

/** The fields that hold free text. The others hold names and states, which a short password could be part of. */
const FREE_TEXT = new Set(['text', 'message', 'summary', 'remedy', 'detail', 'logTail']);

/** A copy of plain data, with `redact` applied to its free text. */
export function redacted<Value>(value: Value, redact: Redact, isFreeText = true): Value {
  if (typeof value === 'string') return (isFreeText ? redact(value) : value) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => redacted(item, redact, isFreeText)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, redacted(item, redact, FREE_TEXT.has(key))]);
  return Object.fromEntries(entries) as Value;
}
