const COLLECT_EVERY_BYTES = 4 << 20;

let uncollected = 0;

/**
 * Call this for each chunk of a stream. Spent buffers lie outside V8's heap, and V8 lets over 100 MB of them pile up
 * before it collects. `jujud` starts Node with --expose-gc for this.
 */
export function collectAfter(chunk: Buffer): void {
  uncollected += chunk.length;
  if (uncollected < COLLECT_EVERY_BYTES) return;
  uncollected = 0;
  globalThis.gc?.();
}
