import { describeProgress, type Job, type Progress } from '../engine/components/install/job.ts';
import { CLEAR_LINE } from './output.ts';

const TERMINAL_INTERVAL_MS = 100;
const LOG_INTERVAL_MS = 10_000;

export interface Screen {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

/**
 * Shows how far some work is: as one changing line on a terminal, and in a log as a line for each new activity
 * and every ten seconds. Work that reports nothing prints nothing.
 */
export async function withProgress<Result>(
  title: string,
  signal: AbortSignal,
  work: (job: Job) => Promise<Result>,
  screen: Screen = process.stderr,
): Promise<Result> {
  const began = Date.now();
  const elapsed = (): string => wholeSeconds((Date.now() - began) / 1000);
  let latest: Progress | undefined;

  const draw = (): void => {
    if (!latest) return;
    const line = `${title}: ${describeProgress(latest)} (${elapsed()})`;
    screen.write(screen.isTTY ? CLEAR_LINE + line.slice(0, (screen.columns || 80) - 1) : `${line}\n`);
  };
  const report = (progress: Progress): void => {
    const isNew = progress.activity !== latest?.activity;
    latest = progress;
    if (isNew) draw();
  };

  const timer = setInterval(draw, screen.isTTY ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS);
  let outcome = 'stopped';
  try {
    const result = await work({ signal, report });
    outcome = 'ready';
    return result;
  } finally {
    clearInterval(timer);
    if (latest) screen.write(`${screen.isTTY ? CLEAR_LINE : ''}${title}: ${outcome} (${elapsed()})\n`);
  }
}

function wholeSeconds(seconds: number): string {
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}
