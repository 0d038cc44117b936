const MARK = '… [cut]';

/** At most `length` characters, ending in a mark if the text was cut. */
export function cutText(text: string, length: number): string {
  return text.length > length ? text.slice(0, length - MARK.length) + MARK : text;
}

/** Begins the output in a task's record when that has room only for its end. */
export const START_LEFT_OUT = '[The start is left out:';
