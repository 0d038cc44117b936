import { isDeepStrictEqual } from 'node:util';
import { FIRST_POSITION, type LogPage, type LogPosition, PAGE_ROWS } from '../../../shared/common/log-page.ts';
import type { LogLine } from '../../../shared/common/logs.ts';
import type { Block } from './block.ts';
import { HeldLines } from './held-lines.ts';

export const MAX_LINE_LENGTH = 2000;
/** Keys reach the page through this process, so a search must not hold it for long. */
const SLICE_MS = 5;

/** One log on screen: its lines, its filter, and the rows that the page is looking at. */
export class LogView {
  readonly #held: HeldLines;
  readonly #emit: (page: LogPage) => void;
  #position = FIRST_POSITION;
  #search = 0;
  #matches = new WeakMap<Block, Uint16Array>();
  /** Rows whose lines are no longer held. */
  #first = 0;
  /** Where the rows ended when Follow went off. */
  #heldEnd: number | undefined;
  #truncated = false;
  #nextSlice: NodeJS.Immediate | undefined;

  constructor(emit: (page: LogPage) => void, held: HeldLines = new HeldLines()) {
    this.#emit = emit;
    this.#held = held;
  }

  add(lines: readonly LogLine[], byTime = false): void {
    for (const dropped of this.#held.add(lines, byTime)) {
      this.#first += this.#matches.get(dropped)?.length ?? 0;
      this.#truncated = true;
    }
    this.#publish();
  }

  show(position: LogPosition): void {
    if (!isDeepStrictEqual(position.filter, this.#position.filter)) {
      this.#search += 1;
      this.#matches = new WeakMap();
      this.#first = 0;
      this.#heldEnd = undefined;
    }
    this.#position = position;
    this.#publish();
  }

  /** The newest rows that the page can scroll to, with their whole lines. */
  newestRows(count: number): LogLine[] {
    const end = this.#heldEnd ?? this.#end();
    return this.#rows(end - count, end);
  }

  /** Every line held now, whatever the filter. */
  lines(): Iterable<LogLine> {
    return this.#held.blocks.values().flatMap((block) => block.unpack());
  }

  #publish(): void {
    clearImmediate(this.#nextSlice);
    const deadline = performance.now() + SLICE_MS;
    for (const block of this.#held.blocks) {
      if (this.#matches.has(block)) continue;
      this.#matchesIn(block);
      if (performance.now() < deadline) continue;
      this.#nextSlice = setImmediate(() => this.#publish());
      return;
    }
    this.#emit(this.#page());
  }

  #page(): LogPage {
    const first = this.#first;
    const liveEnd = this.#end();
    if (this.#position.isFollowing) this.#heldEnd = undefined;
    else if (this.#heldEnd === undefined || this.#heldEnd <= first) this.#heldEnd = liveEnd;
    const end = this.#heldEnd ?? liveEnd;
    const from = Math.max(first, Math.min(this.#position.from ?? Infinity, end - PAGE_ROWS));
    return {
      search: this.#search,
      first,
      end,
      from,
      lines: this.#rows(from, Math.min(from + PAGE_ROWS, end)).map(clip),
      missed: liveEnd - end,
      sources: this.#held.sources,
      truncated: this.#truncated,
    };
  }

  #end(): number {
    return this.#held.blocks.reduce((row, block) => row + this.#matchesIn(block).length, this.#first);
  }

  #rows(from: number, to: number): LogLine[] {
    const lines: LogLine[] = [];
    let row = this.#first;
    for (const block of this.#held.blocks) {
      if (row >= to) break;
      const matches = this.#matchesIn(block);
      if (row + matches.length > from)
        for (const index of matches.subarray(Math.max(from - row, 0), to - row)) lines.push(block.line(index));
      row += matches.length;
    }
    return lines;
  }

  #matchesIn(block: Block): Uint16Array {
    let matches = this.#matches.get(block);
    if (!matches) this.#matches.set(block, (matches = block.search(this.#position.filter)));
    return matches;
  }
}

function clip(line: LogLine): LogLine {
  if (line.text.length <= MAX_LINE_LENGTH) return line;
  return { ...line, text: `${line.text.slice(0, MAX_LINE_LENGTH)}… (save the log for the whole line)` };
}
