import type { LogLine } from '../../../shared/common/logs.ts';
import { Block } from './block.ts';

export interface Bounds {
  lines: number;
  characters: number;
}

const BOUNDS: Bounds = { lines: 1_000_000, characters: 256_000_000 };

/** The newest lines of a log. It may go one block past its bounds. */
export class HeldLines {
  readonly #bounds: Bounds;
  readonly #sources = new Set<string>();
  #blocks: Block[] = [];

  constructor(bounds: Bounds = BOUNDS) {
    this.#bounds = bounds;
  }

  /** Oldest first. A later change leaves this list as it is. */
  get blocks(): readonly Block[] {
    return this.#blocks;
  }

  get sources(): string[] {
    return [...this.#sources].toSorted();
  }

  /** With `byTime`, lines take their place among those already held. Returns the blocks that had to go. */
  add(lines: readonly LogLine[], byTime = false): Block[] {
    let earliest = Infinity;
    for (const { source, time } of lines) {
      this.#sources.add(source);
      if (byTime) earliest = Math.min(earliest, time);
    }
    const kept = this.#blocks.findLastIndex((block) => !block.hasRoom && block.lastTime <= earliest) + 1;
    const repacked = this.#blocks
      .slice(kept)
      .flatMap((block) => block.unpack())
      .concat(lines);
    if (byTime) repacked.sort((a, b) => a.time - b.time);
    this.#blocks = this.#blocks.slice(0, kept).concat(Block.pack(repacked));
    return this.#blocks.splice(0, this.#spareBlocks());
  }

  #spareBlocks(): number {
    let lines = 0;
    let characters = 0;
    const oldestNeeded = this.#blocks.findLastIndex((block) => {
      lines += block.length;
      characters += block.characters;
      return lines >= this.#bounds.lines || characters >= this.#bounds.characters;
    });
    return Math.max(oldestNeeded, 0);
  }
}
