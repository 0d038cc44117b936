// Maps that come from YAML or JSON, in which any text may be a key.

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function ownValue<Value>(record: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

export function mapValues<From, To>(
  map: Record<string, From> | null | undefined,
  convert: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(map ?? {}).map(([key, value]) => [key, convert(value, key)]));
}

/** Converts the maps in a list. What has another shape stays as it is. */
export function eachOf(list: unknown, convert: (item: Fields, index: number) => Fields): unknown {
  return Array.isArray(list) ? list.map((item, index) => (isFields(item) ? convert(item, index) : item)) : list;
}

/** Without the entries that are unset or empty. */
export function withoutEmpty(texts: Readonly<Record<string, string | undefined>>): Record<string, string> {
  return Object.fromEntries(Object.entries(texts).filter((entry): entry is [string, string] => Boolean(entry[1])));
}

/** Without the fields that are unset, or an empty text, list or map. */
export function withoutVacant<Value extends object>(value: Value): Partial<Value> {
  const isVacant = (field: unknown): boolean =>
    field === undefined || field === '' || (typeof field === 'object' && Object.keys(field ?? {}).length === 0);
  return Object.fromEntries(Object.entries(value).filter(([, field]) => !isVacant(field))) as Partial<Value>;
}

/** A copy of plain data with every text value converted. */
export function mapTexts<Value>(value: Value, convert: (text: string) => string): Value {
  if (typeof value === 'string') return convert(value) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, convert)) as Value;
  return isFields(value) ? (mapValues(value, (item) => mapTexts(item, convert)) as Value) : value;
}
