// A model's log as the window shows it: what Slipway's runs said, together with what its pods print.
import { codeOf, messageOf } from '../../shared/errors.ts';
import type { LogLine } from '../../shared/logs.ts';
import type { ModelRef } from '../../shared/models/views.ts';
import * as engine from '../models/engine.ts';
import { modelFiles } from '../models/model-run.ts';
import { followLogFiles, readLogFiles } from '../runs/log-reader.ts';

const BACKLOG_BYTES = 256 * 1024;
/** Each source sends its backlog by itself, and these are gathered so that they can be put in order. */
const BACKLOG_MS = 1200;

const byTime = (a: LogLine, b: LogLine): number => a.time - b.time;

async function runLogOf({ target, model }: ModelRef): Promise<string> {
  return modelFiles((await engine.connectTarget(target)).server, model).log;
}

export async function readWholeLog(ref: ModelRef, signal: AbortSignal): Promise<LogLine[]> {
  const ofPods = await engine.readModelLogs(ref, signal).catch((error: unknown): LogLine[] => {
    if (codeOf(error) === 'no-such-model') return [];
    throw error;
  });
  return ofPods.concat(await readLogFiles([await runLogOf(ref)])).toSorted(byTime);
}

export function followWholeLog(ref: ModelRef, listener: (lines: LogLine[]) => void, signal: AbortSignal): void {
  let backlog: LogLine[] | undefined = [];
  const receive = (lines: LogLine[]): void => {
    if (backlog) backlog = backlog.concat(lines);
    else listener(lines);
  };
  setTimeout(() => {
    listener(backlog?.toSorted(byTime) ?? []);
    backlog = undefined;
  }, BACKLOG_MS);

  runLogOf(ref)
    .then((file) => followLogFiles([file], BACKLOG_BYTES, receive, signal))
    .catch((error: unknown) =>
      receive([{ time: Date.now(), source: 'slipway', level: 'warn', text: messageOf(error) }]),
    );

  // A model that is being added has no pods to follow yet.
  const found = new AbortController();
  engine.watchModel(
    ref,
    ({ model }) => {
      if (!model || found.signal.aborted) return;
      found.abort();
      engine.followModelLogs(ref, receive, signal);
    },
    AbortSignal.any([signal, found.signal]),
  );
}
