import { closest, distance } from 'fastest-levenshtein';

/** ` Did you mean "…"?` when one of `known` is close, and otherwise nothing. */
export function suggestion(word: string, known: readonly string[]): string {
  const lowered = known.map((one) => one.toLowerCase());
  const nearest = known.length > 0 ? closest(word.toLowerCase(), lowered) : undefined;
  if (nearest === undefined || distance(word.toLowerCase(), nearest) > Math.max(2, nearest.length / 4)) return '';
  return ` Did you mean "${known[lowered.indexOf(nearest)]}"?`;
}
