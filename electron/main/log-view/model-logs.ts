// A model's log as the window shows it: what Slipway's runs said, together with what its pods print.
import { codeOf, messageOf } from '../../../shared/common/errors.ts';
import type { LogLine } from '../../../shared/common/logs.ts';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import { modelFiles } from '../../engine/models/model-run.ts';
import { connectTarget } from '../../engine/clusters/target.ts';
import { followModelLogs, readModelLogs } from '../../engine/models/views/pod-logs.ts';
import { watchModel } from '../../engine/models/views/watch-model.ts';
import { followLogFiles, readLogFiles } from '../../engine/runs/log-reader.ts';

const BACKLOG_BYTES = 256 * 1024;

async function runLogOf({ target, model }: ModelRef): Promise<string> {
  return modelFiles((await connectTarget(target)).server, model).log;
}

export async function readWholeLog(ref: ModelRef, signal: AbortSignal): Promise<LogLine[]> {
  const ofPods = await readModelLogs(ref, signal).catch((error: unknown): LogLine[] => {
    if (codeOf(error) === 'no-such-model') return [];
    throw error;
  });
  return ofPods.concat(await readLogFiles([await runLogOf(ref)])).toSorted((a, b) => a.time - b.time);
}

/** Each source sends its own backlog, so batches overlap in time. */
export function followWholeLog(ref: ModelRef, listener: (lines: LogLine[]) => void, signal: AbortSignal): void {
  runLogOf(ref)
    .then((file) => followLogFiles([file], BACKLOG_BYTES, listener, signal))
    .catch((error: unknown) =>
      listener([{ time: Date.now(), source: 'slipway', level: 'warn', text: messageOf(error) }]),
    );

  // A model that is being added has no pods to follow yet.
  const found = new AbortController();
  watchModel(
    ref,
    ({ model }) => {
      if (!model || found.signal.aborted) return;
      found.abort();
      followModelLogs(ref, listener, signal);
    },
    AbortSignal.any([signal, found.signal]),
  );
}
