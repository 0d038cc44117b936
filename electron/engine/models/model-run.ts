import { createHash } from 'node:crypto';
import { rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { SlipwayError } from '../../../shared/common/errors.ts';
import { applicationOf } from '../../../shared/common/models/names.ts';
import type { ModelOperation } from '../../../shared/common/runs.ts';
import { limitSignal } from '../runs/endings.ts';
import { LogWriter } from '../runs/log-writer.ts';
import { forgetOldRuns, saveRun } from '../runs/run-store.ts';
import { Run, type Step } from '../runs/run.ts';
import { timeLimitMs } from '../settings/current.ts';
import { makePrivateFolder, namesIn, unlessMissing } from '../../../shared/node/storage/files.ts';
import { CHARM_SCRATCH, homeFolder } from '../paths/folders.ts';
import { type Claim, Lock, removeDeadClaims } from '../../../shared/node/storage/lock.ts';
import { sweepScratch } from '../../../shared/node/storage/scratch.ts';
import type { Reached } from './presence.ts';
import { RunGuard } from './run-guard.ts';

export interface OperationOptions {
  /** The limit for the run, and for the checks before it. */
  timeoutMs?: number;
  /** Ends the checks that come before the run. The run has its own `cancel`. */
  signal?: AbortSignal;
}

interface ModelRunOptions {
  /** The limit for the whole run. */
  timeoutMs?: number;
  /** The application or unit that it works on. Absent: the model. */
  subject?: string;
  /** The applications that it changes, if they are not just the subject's. */
  applications?: readonly string[];
}

/** These must be possible while another run waits: a deploy may be waiting for just that `resolve` or relation. */
const UNLOCKED = new Set<ModelOperation>(['run-action', 'exec', 'resolve', 'relate', 'unrelate']);

const KEPT_MODELS = 50;

/** For the checks before a run, which are outside its time limit. */
export function checkingSignal({ timeoutMs = timeLimitMs(), signal }: OperationOptions): AbortSignal {
  const limit = limitSignal(timeoutMs, 'the checks before the first step');
  return signal ? AbortSignal.any([signal, limit]) : limit;
}

/** Where this workstation keeps a model's runs. The model itself is all in its cluster. */
export function modelFiles(server: string, model: string): { folder: string; runs: string; log: string } {
  const folder = join(
    homeFolder(),
    'models',
    `${model}@${createHash('sha256').update(server).digest('hex').slice(0, 12)}`,
  );
  return { folder, runs: join(folder, 'runs'), log: join(folder, 'slipway.log') };
}

/** Nothing tells us when someone else deletes a model or its cluster, so the longest unused are forgotten. */
async function forgetOldModels(models: string): Promise<void> {
  const used = await Promise.all(
    (await namesIn(models)).map(async (name) => ({
      name,
      at: (await unlessMissing(stat(join(models, name, 'runs'))))?.mtimeMs ?? Date.now(),
    })),
  );
  for (const { name } of used.toSorted((a, b) => b.at - a.at).slice(KEPT_MODELS))
    await rm(join(models, name), { recursive: true, force: true });
}

/** What a deploy that was killed left on this machine, even one that had made nothing in the cluster yet. */
export async function removeRunRemnants({ server, name }: Reached): Promise<void> {
  const { folder, runs } = modelFiles(server, name);
  await Promise.all([
    removeDeadClaims(join(folder, 'locks')),
    forgetOldRuns(runs),
    sweepScratch(tmpdir(), CHARM_SCRATCH),
  ]);
}

/** One run at a time changes a model's operator, and one each of its applications. */
export async function beginModelRun(
  reached: Reached,
  operation: ModelOperation,
  steps: readonly Step[],
  options: ModelRunOptions = {},
): Promise<Run> {
  const { target, name: modelName, server } = reached;
  const model = { target, model: modelName, server };
  const { subject, timeoutMs = timeLimitMs() } = options;
  const files = modelFiles(server, modelName);
  await forgetOldModels(dirname(files.folder));
  await makePrivateFolder(files.runs);

  await using stack = new AsyncDisposableStack();
  const busy = (name: string | undefined, { purpose, owner }: Claim): Error =>
    new SlipwayError('busy', `"${name ?? modelName}" is busy: process ${owner.pid} is running "${purpose}" on it.`, {
      remedy: 'Wait for that to finish, or cancel it, then try again.',
    });
  const changed = options.applications ?? [subject && applicationOf(subject)];
  for (const name of UNLOCKED.has(operation) ? [] : new Set(changed)) {
    const lock = new Lock(join(files.folder, 'locks'), name ? `application-${name}` : 'model');
    stack.use(await lock.acquire(operation, (claim) => busy(name, claim)));
  }
  await forgetOldRuns(files.runs);
  const log = stack.use(new LogWriter(files.log));
  const guard = stack.use(new RunGuard(reached, operation, timeoutMs));
  const held = stack.move();

  const announce: Step = {
    id: 'target',
    title: `Use the model ${modelName} on ${server}`,
    run: (context) => Promise.resolve(guard.start(context)),
  };
  return new Run({
    cluster: subject ?? modelName,
    model,
    operation,
    steps: [announce, ...steps.map((step) => guard.around(step))],
    timeoutMs,
    log: (line) => log.write(line),
    save: (snapshot) => saveRun(files.runs, snapshot),
    release: () => held.disposeAsync(),
  });
}
