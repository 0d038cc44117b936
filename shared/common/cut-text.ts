const MARK = '… [cut]';

/** At most `length` characters, the last of which say so if there were more. */
export function cutText(text: string, length: number): string {
  return text.length > length ? text.slice(0, length - MARK.length) + MARK : text;
}

/** Begins the output in a task's record when that has room only for its end. */
export const START_LEFT_OUT = '[The start is left out:';
