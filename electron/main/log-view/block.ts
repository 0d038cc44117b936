import { LOG_LEVELS, type LogFilter, type LogLine, textPattern } from '../../../shared/common/logs.ts';

const MAX_LINES = 1024;
const MAX_CHARACTERS = 512 * 1024;

/** Consecutive lines, packed: a million objects would be slow to search and to collect. */
export class Block {
  readonly #text: string;
  /** Where each line starts in the text, and one more for the end. A newline follows each line. */
  readonly #starts: Uint32Array;
  readonly #times: Float64Array;
  readonly #levels: Uint8Array;
  readonly #sources: Uint16Array;
  readonly #sourceNames: string[];

  /** Only the last block can have room left. */
  static pack(lines: readonly LogLine[]): Block[] {
    const blocks: Block[] = [];
    let from = 0;
    let characters = 0;
    for (const [index, { text }] of lines.entries()) {
      characters += text.length + 1;
      if (index + 1 < lines.length && hasRoom(index + 1 - from, characters)) continue;
      blocks.push(new Block(lines.slice(from, index + 1)));
      from = index + 1;
      characters = 0;
    }
    return blocks;
  }

  private constructor(lines: readonly LogLine[]) {
    this.#text = lines.map(({ text }) => text).join('\n');
    this.#starts = new Uint32Array(lines.length + 1);
    this.#times = new Float64Array(lines.length);
    this.#levels = new Uint8Array(lines.length);
    this.#sources = new Uint16Array(lines.length);
    const sources = new Map<string, number>();
    let start = 0;
    for (const [index, { time, level, source, text }] of lines.entries()) {
      if (!sources.has(source)) sources.set(source, sources.size);
      this.#sources[index] = sources.get(source) ?? 0;
      this.#times[index] = time;
      this.#levels[index] = LOG_LEVELS.indexOf(level);
      this.#starts[index + 1] = start += text.length + 1;
    }
    this.#sourceNames = [...sources.keys()];
  }

  get length(): number {
    return this.#times.length;
  }

  get characters(): number {
    return this.#text.length + 1;
  }

  get hasRoom(): boolean {
    return hasRoom(this.length, this.characters);
  }

  get lastTime(): number {
    return this.#times.at(-1) ?? 0;
  }

  line(index: number): LogLine {
    return {
      time: this.#times[index] ?? 0,
      source: this.#sourceNames[this.#sources[index] ?? 0] ?? '',
      level: LOG_LEVELS[this.#levels[index] ?? 0] ?? 'info',
      text: this.#text.slice(this.#starts[index], this.#endOf(index)),
    };
  }

  unpack(): LogLine[] {
    return Array.from({ length: this.length }, (_, index) => this.line(index));
  }

  /** The indexes of the lines that `logMatcher` would keep. */
  search({ sources, level, text }: Required<LogFilter>): Uint16Array {
    const least = LOG_LEVELS.indexOf(level);
    const isWanted = this.#sourceNames.map((name) => sources.length === 0 || sources.includes(name));
    const pattern = new RegExp(textPattern(text), 'gi');
    const found = new Uint16Array(this.length);
    let count = 0;
    // One pass over the whole text, which leaps the lines between two hits.
    let hit = -1;
    for (let index = 0; index < this.length; index++) {
      if ((this.#levels[index] ?? 0) < least || !isWanted[this.#sources[index] ?? 0]) continue;
      const start = this.#starts[index] ?? 0;
      if (text !== '' && hit < start) {
        pattern.lastIndex = start;
        if (!pattern.test(this.#text)) break;
        hit = pattern.lastIndex - text.length;
      }
      if (hit + text.length <= this.#endOf(index)) found[count++] = index;
    }
    return found.slice(0, count);
  }

  #endOf(index: number): number {
    return (this.#starts[index + 1] ?? 0) - 1;
  }
}

function hasRoom(lines: number, characters: number): boolean {
  return lines < MAX_LINES && characters < MAX_CHARACTERS;
}
