import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Failure } from '../../../shared/common/errors.ts';
import { OPERATION_NAMES } from '../../../shared/common/operations.ts';
import {
  type ConditionNode,
  isActive,
  PROCESS_STATES,
  type ProcessHealth,
  type RunSnapshot,
} from '../../../shared/common/runs.ts';
import { isAlive, ownIdentity, ProcessIdentity } from '../../../shared/node/process/identity.ts';
import { halfWrittenIn, namesIn } from '../../../shared/node/storage/files.ts';
import { StoredFormat } from '../../../shared/node/storage/stored.ts';

const KEPT_RUNS = 50;

export const FailureSchema: z.ZodMiniType<Failure> = z.object({
  // Another release may have written a code that this one does not list.
  code: z.custom<Failure['code']>((code) => typeof code === 'string'),
  message: z.string(),
  remedy: z.string(),
  step: z.optional(z.string()),
  logTail: z.optional(z.array(z.string())),
  problems: z.optional(z.array(z.object({ field: z.string(), message: z.string() }))),
});

export const ProcessHealthSchema: z.ZodMiniType<ProcessHealth> = z.object({
  name: z.string(),
  state: z.enum(PROCESS_STATES),
  restarts: z.int(),
  pid: z.optional(z.int()),
  detail: z.optional(z.string()),
});

const TreeSchema: z.ZodMiniType<ConditionNode> = z.object({
  kind: z.string(),
  name: z.string(),
  role: z.string(),
  state: z.enum(['ready', 'waiting', 'deleting']),
  summary: z.string(),
  conditions: z.array(
    z.object({
      type: z.string(),
      status: z.enum(['True', 'False', 'Unknown']),
      good: z.boolean(),
      reason: z.string(),
      message: z.string(),
    }),
  ),
  children: z.array(z.lazy(() => TreeSchema)),
});

const runs = new StoredFormat<RunSnapshot & { owner?: ProcessIdentity }>(
  1,
  z.object({
    id: z.string(),
    cluster: z.string(),
    model: z.optional(
      z.object({
        target: z.union([
          z.object({ cluster: z.string() }),
          z.object({ kubeconfig: z.optional(z.string()), context: z.optional(z.string()) }),
        ]),
        model: z.string(),
        server: z.string(),
      }),
    ),
    operation: z.enum(OPERATION_NAMES),
    status: z.enum(['running', 'cancelling', 'succeeded', 'failed', 'cancelled', 'interrupted']),
    startedAt: z.number(),
    endedAt: z.optional(z.number()),
    steps: z.array(
      z.object({
        id: z.string(),
        title: z.string(),
        status: z.enum(['pending', 'running', 'done', 'failed', 'cancelled']),
        startedAt: z.optional(z.number()),
        endedAt: z.optional(z.number()),
        waitingFor: z.optional(z.string()),
      }),
    ),
    processes: z.array(ProcessHealthSchema),
    tree: z.optional(TreeSchema),
    trouble: z.optional(z.object({ source: z.string(), message: z.string(), remedy: z.string() })),
    failure: z.optional(FailureSchema),
    notes: z.array(z.string()),
    owner: z.optional(ProcessIdentity),
  }),
);

/** Oldest first: an id begins with its time. */
export async function runFiles(folder: string): Promise<string[]> {
  return (await namesIn(folder)).filter((name) => name.endsWith('.json')).map((name) => join(folder, name));
}

let self: ProcessIdentity | undefined;

export async function saveRun(folder: string, run: RunSnapshot): Promise<void> {
  self ??= await ownIdentity();
  await runs.write(join(folder, `${run.id}.json`), { ...run, result: undefined, owner: self });
}

/** History is only ever shown, so a damaged record is skipped. */
async function readRecord(file: string): Promise<{ run: RunSnapshot; owner?: ProcessIdentity } | undefined> {
  const record = await runs.read(file).catch(() => undefined);
  if (!record) return undefined;
  const { owner, ...run } = record;
  return { run, owner };
}

/** A run that was under way when its process died comes back as interrupted. */
export async function readRun(file: string): Promise<RunSnapshot | undefined> {
  const { run, owner } = (await readRecord(file)) ?? {};
  if (!run || !isActive(run.status) || (owner && (await isAlive(owner)))) return run;
  // The run may have ended, and its process with it, since the first read.
  const again = (await readRecord(file))?.run;
  return again && isActive(again.status) ? asInterrupted(again) : again;
}

export async function forgetOldRuns(folder: string): Promise<void> {
  await Promise.all((await runFiles(folder)).slice(0, -KEPT_RUNS).map((file) => rm(file, { force: true })));
  for (const { path, meant } of await halfWrittenIn(folder)) {
    // A model's other runs may be saving theirs. If that is a first record, the next save makes up for it.
    const run = await readRun(meant);
    if (!run || !isActive(run.status)) await rm(path, { force: true });
  }
}

/** The newest run that `wanted` accepts. */
export async function latestRun(
  folder: string,
  wanted: (run: RunSnapshot) => boolean = (): boolean => true,
): Promise<RunSnapshot | undefined> {
  for (const file of (await runFiles(folder)).toReversed()) {
    const run = (await readRecord(file))?.run;
    if (run && wanted(run)) return run;
  }
  return undefined;
}

/** How a run looks once we know that its process died. */
export function asInterrupted(run: RunSnapshot): RunSnapshot {
  return {
    ...run,
    status: 'interrupted',
    steps: run.steps.map((step) =>
      step.status === 'running' ? { id: step.id, title: step.title, status: 'cancelled' } : step,
    ),
    processes: run.processes.map(({ name, restarts }) => ({ name, restarts, state: 'stopped' })),
  };
}
