import type { Readable } from 'node:stream';

/** Calls `onLine` for each line that is not empty. A line is cut at `maxLength`, so memory stays bounded. */
export function eachLine(stream: Readable, onLine: (line: string) => void, maxLength = 16_384): void {
  let rest = '';
  const emit = (line: string): void => {
    const text = line.slice(0, maxLength).trimEnd();
    if (text) onLine(text);
  };
  stream.setEncoding('utf8');
  stream.on('data', (chunk: string) => {
    const lines = (rest + chunk).split('\n');
    rest = (lines.pop() ?? '').slice(0, maxLength);
    lines.forEach(emit);
  });
  stream.on('end', () => emit(rest));
}
