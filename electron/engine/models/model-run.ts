import { rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { applicationOf } from '../../../shared/common/models/names.ts';
import type { ModelOperation } from '../../../shared/common/requests.ts';
import { limitSignal } from '../runs/endings.ts';
import { busy, type Plan, type PlanLock, type PlanOptions, type Work } from '../runs/plan.ts';
import { forgetOldRuns } from '../runs/run-store.ts';
import type { Step } from '../runs/run.ts';
import { timeLimitMs } from '../settings/current.ts';
import { makePrivateFolder, namesIn, unlessMissing } from '../../../shared/node/storage/files.ts';
import { sha256 } from '../components/hash.ts';
import { CHARM_SCRATCH, homeFolder } from '../paths/folders.ts';
import { Lock, removeDeadClaims } from '../../../shared/node/storage/lock.ts';
import { sweepScratch } from '../../../shared/node/storage/scratch.ts';
import type { ModelConnection } from './presence.ts';
import { RunGuard } from './run-guard.ts';

interface ModelWork extends Pick<Work, 'steps' | 'cleanUp'> {
  /** The application or unit that it works on. Absent: the model. */
  subject?: string;
  /** Default: the lock of its subject, so that one run at a time changes a model's operator, and one each application. */
  locks?: Work['locks'];
  /** False if it makes the model, removes it, or tidies up after it. */
  needsModel?: boolean;
}

/** For what must be possible while another run waits: a deploy may be waiting for just that `resolve` or relation. */
export const UNLOCKED: Work['locks'] = [];

const KEPT_MODELS = 50;

/** For the checks before a run, which are outside its time limit. */
export function checkingSignal({ timeoutMs = timeLimitMs(), signal }: PlanOptions): AbortSignal {
  const limit = limitSignal(timeoutMs, 'the checks before the first step');
  return signal ? AbortSignal.any([signal, limit]) : limit;
}

/** Where this workstation keeps a model's runs. The model itself is all in its cluster. */
export function modelFiles(server: string, model: string): { folder: string; runs: string; log: string } {
  const folder = join(homeFolder(), 'models', `${model}@${sha256(server).slice(0, 12)}`);
  return { folder, runs: join(folder, 'runs'), log: join(folder, 'slipway.log') };
}

/** Nothing tells us when someone else deletes a model or its cluster, so the longest unused are forgotten. */
async function forgetOldModels(inUse: string): Promise<void> {
  const models = dirname(inUse);
  const used = await Promise.all(
    (await namesIn(models)).map(async (name) => ({
      name,
      at: (await unlessMissing(stat(join(models, name, 'runs'))))?.mtimeMs ?? Date.now(),
    })),
  );
  for (const { name } of used.toSorted((a, b) => b.at - a.at).slice(KEPT_MODELS))
    if (name !== basename(inUse)) await rm(join(models, name), { recursive: true, force: true });
}

/** What a deploy that was killed left on this machine, even one that had made nothing in the cluster yet. */
export async function removeRunRemnants({ server, name }: ModelConnection): Promise<void> {
  const { folder, runs } = modelFiles(server, name);
  await Promise.all([
    removeDeadClaims(join(folder, 'locks')),
    forgetOldRuns(runs),
    sweepScratch(tmpdir(), CHARM_SCRATCH),
  ]);
}

/** The lock of an application, or with none named, of the model's operator. */
export function modelLock(
  { server, name }: ModelConnection,
  operation: ModelOperation,
  application?: string,
): PlanLock {
  const folder = join(modelFiles(server, name).folder, 'locks');
  const lock = application ? `application-${application}` : 'model';
  return {
    id: join(folder, lock),
    acquire: () => new Lock(folder, lock).acquire(operation, (claim) => busy(application ?? name, claim)),
  };
}

export function modelPlan(
  reached: ModelConnection,
  operation: ModelOperation,
  { steps, subject, locks, needsModel = true, cleanUp }: ModelWork,
  { timeoutMs = timeLimitMs() }: PlanOptions,
): Plan {
  const { target, name, server } = reached;
  const files = modelFiles(server, name);
  const guard = new RunGuard(reached, needsModel);
  const announce: Step = {
    id: 'target',
    title: `Use the model ${name} on ${server}`,
    run: (context) => Promise.resolve(guard.start(context, timeoutMs)),
  };
  return {
    operation,
    subject: subject ?? name,
    model: { target, model: name, server },
    files,
    steps: [announce, ...steps.map((step) => guard.around(step))],
    locks: locks ?? [modelLock(reached, operation, subject && applicationOf(subject))],
    timeoutMs,
    async prepare(): Promise<void> {
      await makePrivateFolder(files.runs);
      await forgetOldModels(files.folder);
    },
    async cleanUp(): Promise<void> {
      guard.stop();
      await cleanUp?.();
    },
  };
}
