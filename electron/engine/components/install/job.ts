export interface Progress {
  /** What is happening now, such as "compiling". */
  activity: string;
  done?: number;
  total?: number;
  unit?: string;
}

/** What every long piece of installation is given: a way to be stopped, and a way to say how far it is. */
export interface Job {
  signal: AbortSignal;
  report(progress: Progress): void;
}

/** A job that is filling one folder of the cache. */
export interface Workshop extends Job {
  /** Becomes the cache entry. It does not exist yet. */
  output: string;
  /** An empty folder, removed afterwards. */
  scratch: string;
}

export function describeProgress({ activity, done, total, unit = '' }: Progress): string {
  if (done === undefined) return activity;
  return `${activity}, ${done}${total === undefined ? '' : ` of ${total}`} ${unit}`.trimEnd();
}
