import stringWidth from 'string-width';

/** A missing value shows as "-". */
type Cell = string | number | undefined;

const GAP = '   ';

function aligned(rows: readonly string[][]): string {
  const widths = rows[0]?.map((_, column) =>
    rows.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? '')), 0),
  );
  const padded = rows.map((row) =>
    row.map((cell, column) => cell + ' '.repeat(Math.max(0, (widths?.[column] ?? 0) - stringWidth(cell)))),
  );
  return padded.map((row) => row.join(GAP).trimEnd()).join('\n');
}

/** Columns padded to line up, as kubectl prints them, or nothing if there are no rows. A row stays on one line. */
export function table(header: readonly string[], rows: readonly Cell[][] = []): string {
  if (rows.length === 0) return '';
  return aligned([header, ...rows].map((row) => row.map((cell = '-') => String(cell).replaceAll(/[\t\n\r]+ */g, ' '))));
}

/** A line for each label that has a value. A value's further lines start under its first. */
export function facts(values: Record<string, string | undefined>): string {
  const lines = Object.entries(values).flatMap(([label, value]) =>
    value ? value.split('\n').map((line, index) => [index === 0 ? `${label}:` : '', line]) : [],
  );
  return aligned(lines);
}

/** The sections that are not empty, with an empty line between them. */
export function paragraphs(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}

export const firstLine = (text: string): string => text.split('\n', 1)[0] ?? '';
