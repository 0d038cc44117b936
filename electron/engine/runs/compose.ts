// Several plans as the parts of one run.
import { toFailure } from '../../../shared/common/errors.ts';
import { together } from '../../../shared/node/async/wait.ts';
import type { HeldLocks, Work } from './plan.ts';
import type { Step, StepContext } from './run.ts';

/** A function is called once the earlier parts have run, so it can plan on what they made. It passes `held` on. */
export type Part = readonly [name: string, work: Work | ((held: HeldLocks) => Promise<Work>)];

/** A part's steps report under its name. Its watches end and its resources go after its last step, not the run's. */
function nest(name: string, steps: readonly Step[], results: Record<string, unknown>): Step[] {
  const ended = new AbortController();
  let resources: AsyncDisposableStack | undefined;
  let left = steps.length;
  const nested = (step: Step): Step => ({
    ...step,
    id: `${name}/${step.id}`,
    title: `${name}: ${step.title}`,
    async run(context): Promise<void> {
      resources ??= context.resources.use(new AsyncDisposableStack());
      const note = (text: string): void => context.note(`${name}: ${text}`);
      await step.run({
        ...context,
        signal: AbortSignal.any([context.signal, ended.signal]),
        resources,
        note,
        waitingFor: (what) => context.waitingFor(`${name}: ${what}`),
        setResult: (result) => context.setResult({ ...Object.assign(results, { [name]: result }) }),
        addSteps(more, timeoutMs) {
          left += more.length;
          context.addSteps(more.map(nested), timeoutMs);
        },
      });
      if (--left > 0) return;
      ended.abort();
      await resources.disposeAsync().catch((error: unknown) => note(`Clean-up: ${toFailure(error).message}`));
    },
  });
  return steps.map(nested);
}

/**
 * The parts run in turn, as steps called `NAME/ID`, and the run's result has each one's under its name. Their time
 * limits add up. The locks of those that are planned already are all taken before the first step.
 */
export function compose(parts: readonly Part[]): Work & { timeoutMs: number } {
  const planned = parts.flatMap(([, work]) => (typeof work === 'function' ? [] : [work]));
  const results = {};
  let held: HeldLocks;
  const planStep = (plan: (held: HeldLocks) => Promise<Work>): Step => ({
    id: 'plan',
    title: 'Plan',
    // The run's limit does not include this part's yet, and a planner has limits of its own.
    untimed: true,
    async run({ addSteps }): Promise<void> {
      const work = await plan(held);
      planned.push(work);
      await held.take(work.locks);
      await work.prepare?.(held);
      addSteps(work.steps, work.timeoutMs ?? 0);
    },
  });
  return {
    steps: parts.flatMap(([name, work]) =>
      nest(name, typeof work === 'function' ? [planStep(work)] : work.steps, results),
    ),
    locks: planned.flatMap(({ locks }) => locks),
    timeoutMs: planned.reduce((sum, { timeoutMs = 0 }) => sum + timeoutMs, 0),
    redact: (text) => planned.reduce((clean, { redact }) => redact?.(clean) ?? clean, text),
    async prepare(locks): Promise<void> {
      held = locks;
      for (const work of planned) await work.prepare?.(held);
    },
    async cleanUp(failure): Promise<void> {
      await using stack = new AsyncDisposableStack();
      for (const work of planned) stack.defer(() => work.cleanUp?.(failure));
    },
  };
}

/** Runs steps at once, within one step. The first failure ends the others. A run has one tree, so none shows its own. */
export async function sideBySide(steps: readonly Step[], context: StepContext): Promise<void> {
  const starts = steps.map((step) => (signal: AbortSignal) => step.run({ ...context, signal, showTree() {} }));
  await together(starts, context.signal);
}
