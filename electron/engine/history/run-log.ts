// A run's log is the part of its cluster's or model's log that was written while it lasted.
import type { PastRun } from '../../../shared/common/desktop.ts';
import type { LogLine } from '../../../shared/common/logs.ts';
import { isActive } from '../../../shared/common/runs.ts';
import { logFilesOf } from '../clusters/watches.ts';
import { modelFiles } from '../models/model-run.ts';
import { followLogFiles, readLogFiles } from '../runs/log-reader.ts';
import { findRun, listHistory } from './history.ts';

export function logFilesOfRun({ cluster, model }: PastRun): string[] {
  return model ? [modelFiles(model.server, model.model).log] : logFilesOf(cluster);
}

/** A run whose process died recorded no end, so its lines stop where the next run's begin. */
async function locate(id: string): Promise<{ run: PastRun; isOfRun: (line: LogLine) => boolean }> {
  const history = await listHistory();
  const run = findRun(history, id);
  const [log] = logFilesOfRun(run);
  const next = history.findLast((other) => other.startedAt > run.startedAt && logFilesOfRun(other)[0] === log);
  const end = run.endedAt ?? (next && !isActive(run.status) ? next.startedAt - 1 : Infinity);
  return { run, isOfRun: ({ time }) => time >= run.startedAt && time <= end };
}

export async function readRunLog(id: string): Promise<{ run: PastRun; lines: LogLine[] }> {
  const { run, isOfRun } = await locate(id);
  return { run, lines: (await readLogFiles(logFilesOfRun(run))).filter(isOfRun) };
}

/** Gives the lines so far, and for a run that is still going, new ones until `signal` aborts. */
export async function followRunLog(
  id: string,
  listener: (lines: LogLine[]) => void,
  signal: AbortSignal,
): Promise<void> {
  const { run, isOfRun } = await locate(id);
  const files = logFilesOfRun(run);
  if (isActive(run.status)) await followLogFiles(files, Infinity, (lines) => listener(lines.filter(isOfRun)), signal);
  else listener((await readLogFiles(files)).filter(isOfRun));
}
