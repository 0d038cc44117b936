/** Nested results as rows, with their keys joined by dots as `action-set` takes them. */
export function resultRows(value: unknown, path: string[] = []): [key: string, text: string][] {
  if (typeof value === 'object' && value !== null && !Array.isArray(value))
    return Object.entries(value).flatMap(([key, inner]) => resultRows(inner, [...path, key]));
  if (value === undefined) return [];
  return [[path.join('.'), typeof value === 'string' ? value : JSON.stringify(value)]];
}
