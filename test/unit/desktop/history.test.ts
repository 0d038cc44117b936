import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { concernsCluster, listHistory } from '../../../electron/engine/history/history.ts';
import { readRunLog } from '../../../electron/engine/history/run-log.ts';
import { modelFiles } from '../../../electron/engine/models/model-run.ts';
import { latestRun, saveRun } from '../../../electron/engine/runs/run-store.ts';
import type { RunSnapshot } from '../../../shared/common/runs.ts';
import { recordCluster } from '../../support/recorded-cluster.ts';
import { useOwnHome } from './home.ts';

const file = useOwnHome();

function run(startedAt: number, rest: Partial<RunSnapshot>): RunSnapshot {
  const base = { cluster: 'demo', operation: 'start', status: 'running' } as const;
  return { id: `${startedAt}-r${startedAt}`, ...base, startedAt, steps: [], processes: [], notes: [], ...rest };
}

test('clusters and models share one history, in which each run has its own lines', async () => {
  const { folder } = await recordCluster(file('state'), 'demo');
  const runs = join(folder, 'runs');
  const owner = { pid: process.pid, started: 'an earlier process' };
  writeFileSync(join(runs, '10-r10.json'), JSON.stringify({ format: 1, ...run(10, {}), owner }));
  writeFileSync(join(runs, '15-damaged.json'), '{');
  await saveRun(runs, run(20, { status: 'succeeded', endedAt: 25 }));
  const model = { target: { cluster: 'demo' }, model: 'shop', server: 'https://127.0.0.1:1' };
  const files = modelFiles(model.server, model.model);
  mkdirSync(files.runs, { recursive: true });
  await saveRun(files.runs, run(12, { cluster: 'web', operation: 'deploy', model }));
  const log = (...times: number[]) =>
    times.map((time) => `${JSON.stringify({ time, source: 'x', level: 'info', text: '' })}\n`).join('');
  writeFileSync(join(folder, 'logs/slipway.log'), log(5, 10, 19, 20, 25, 26));
  writeFileSync(files.log, log(11, 30));

  const history = await listHistory();
  expect(history.map(({ status }) => status)).toEqual(['succeeded', 'running', 'interrupted']);
  expect(history.every((one) => concernsCluster(one, 'demo') && !concernsCluster(one, 'web'))).toBe(true);
  const timesOf = async (id: string) => (await readRunLog(id)).lines.map(({ time }) => time);
  expect(await Promise.all(['r10', '20-r20', 'r12'].map(timesOf))).toEqual([[10, 19], [20, 25], [30]]);
  await expect(readRunLog('../x')).rejects.toMatchObject({ code: 'no-such-run' });
  expect(await latestRun(runs)).not.toHaveProperty('owner');
});
