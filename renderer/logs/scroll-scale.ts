// Chromium cannot lay out a list that is 20 million pixels tall. So a long list's scroll position is scaled: one to one
// near both ends, where scrolling must arrive exactly, and compressed in between.
export const MAX_SCROLL = 4_000_000;
const EXACT_END = 500_000;

function rescale(value: number, from: number, to: number): number {
  if (from === to || value <= EXACT_END) return value;
  if (value >= from - EXACT_END) return to - (from - value);
  return EXACT_END + ((value - EXACT_END) * (to - 2 * EXACT_END)) / (from - 2 * EXACT_END);
}

/** `range` is the greatest offset: the height of all the rows, less that of the screen. */
export function scrollTopFor(offset: number, range: number): number {
  return rescale(offset, range, Math.min(range, MAX_SCROLL));
}

/** A drag of the thumb or a leap to an end goes where the bar points. The wheel and the keys move by their own pixels. */
export function offsetAfterScroll(
  before: { offset: number; scrollTop: number },
  scrollTop: number,
  range: number,
  screenHeight: number,
): number {
  const moved = scrollTop - before.scrollTop;
  const isStep =
    range > MAX_SCROLL && Math.abs(moved) <= 2 * screenHeight && scrollTop >= 1 && scrollTop <= MAX_SCROLL - 1;
  const offset = isStep ? before.offset + moved : rescale(scrollTop, Math.min(range, MAX_SCROLL), range);
  return Math.max(0, Math.min(offset, range));
}
