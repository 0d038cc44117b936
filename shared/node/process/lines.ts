import type { Readable } from 'node:stream';
import { cutText } from '../../common/cut-text.ts';

const NEWLINE = 10;

/** Calls `onLine` for each line that is not empty. A line is cut at `maxLength`, so memory stays bounded. */
export function eachLine(stream: Readable, onLine: (line: string) => void, maxLength = 16_384): void {
  let rest = '';
  const emit = (line: string): void => {
    const text = cutText(line, maxLength).trimEnd();
    if (text) onLine(text);
  };
  stream.setEncoding('utf8');
  stream.on('data', (chunk: string) => {
    const lines = (rest + chunk).split('\n');
    rest = (lines.pop() ?? '').slice(0, maxLength + 1);
    lines.forEach(emit);
  });
  stream.on('end', () => emit(rest));
}

/** The lines of a protocol, each whole, and read only as they are asked for. */
export async function* wholeLines(chunks: AsyncIterable<Buffer>, limitMb: number): AsyncGenerator<string, void> {
  let pieces: Buffer[] = [];
  let length = 0;
  for await (let chunk of chunks) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end)]).toString();
      [pieces, length, chunk] = [[], 0, chunk.subarray(end + 1)];
    }
    pieces.push(chunk);
    length += chunk.length;
    if (length > limitMb << 20) throw new Error(`the message is larger than ${limitMb} MB`);
  }
}
