import { type PastRun, placeOf } from '../../../shared/common/desktop.ts';
import { formatLogLine } from '../../../shared/common/logs.ts';
import { describeRun } from '../../../shared/common/operations.ts';
import { ClusterStore } from '../../engine/clusters/store.ts';
import { concernsCluster, listHistory, shortId } from '../../engine/history/history.ts';
import { readRunLog } from '../../engine/history/run-log.ts';
import type { Invocation } from '../invocation.ts';
import { facts, paragraphs, table } from '../terminal/table.ts';
import { age, took } from '../terminal/times.ts';

interface HistoryOptions {
  cluster?: string;
  model?: string;
  limit?: number;
}

function overview(run: PastRun): string {
  return facts({
    Run: describeRun(run),
    Where: placeOf(run),
    Started: new Date(run.startedAt).toISOString(),
    Status: run.status,
    Cause: run.failure?.message,
    Remedy: run.failure?.remedy,
  });
}

async function showRun({ output }: Invocation, id: string): Promise<void> {
  const { run, lines } = await readRunLog(id);
  for (const line of lines) output.event({ type: 'log', ...line });
  const steps = run.steps.map((step) => [step.title, step.status, took(step)]);
  const log = lines.map(formatLogLine).join('\n') || 'Its log is no longer kept.';
  output.succeed({ run }, paragraphs(overview(run), table(['STEP', 'STATUS', 'TOOK'], steps), log));
}

export async function history(invocation: Invocation, id: string | undefined, options: HistoryOptions): Promise<void> {
  if (id !== undefined) return showRun(invocation, id);
  const { output } = invocation;
  const { cluster, model, limit = 20 } = options;
  if (cluster !== undefined) await new ClusterStore(cluster).mustExist();
  const runs = (await listHistory())
    .filter((run) => cluster === undefined || concernsCluster(run, cluster))
    .filter((run) => model === undefined || run.model?.model === model)
    .slice(0, limit);
  if (runs.length === 0) output.progress('No runs are recorded.');
  const rows = runs.map((run) => [
    shortId(run),
    describeRun(run),
    placeOf(run),
    run.status,
    took(run),
    age(run.startedAt),
  ]);
  output.succeed({ runs }, table(['ID', 'RUN', 'WHERE', 'STATUS', 'TOOK', 'AGE'], rows));
}
