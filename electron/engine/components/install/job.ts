export interface Progress {
  /** What is happening now, such as "compiling". */
  activity: string;
  done?: number;
  total?: number;
  unit?: string;
}

/** Cancellation and progress reporting for a long piece of installation. */
export interface Job {
  signal: AbortSignal;
  report(progress: Progress): void;
}

/** A job that builds one cache entry, with the folders to build it in. */
export interface BuildContext extends Job {
  /** The builder creates this folder, which then becomes the cache entry. */
  output: string;
  /** An empty folder, removed afterwards. */
  scratch: string;
}

export function describeProgress({ activity, done, total, unit = '' }: Progress): string {
  if (done === undefined) return activity;
  return `${activity}, ${done}${total === undefined ? '' : ` of ${total}`} ${unit}`.trimEnd();
}
