// Kills a command, or one of its own descendants, at a moment that the dice choose.
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { sendSignal } from '../../shared/node/process/signals.ts';
import { type Started, succeeded } from '../support/command.ts';
import { commandLineOf, descendantsOf, isRunning } from '../support/processes.ts';
import type { Dice } from './dice.ts';

const BEFORE_STEPS = 'launch';

export type Target = Pick<Started, 'child' | 'pid' | 'events' | 'done' | 'until' | 'untilStep'>;

/** How long each step of an undisturbed command took, in order. */
export type Timeline = { step: string; ms: number }[];

export async function timelineOf(command: Started): Promise<Timeline> {
  const launchedAt = Date.now();
  const { events } = succeeded(await command.done);
  const steps = events.filter(({ step }) => step?.status === 'done').map(({ step }) => step);
  return [
    { step: BEFORE_STEPS, ms: steps[0].startedAt - launchedAt },
    ...steps.map(({ id, startedAt, endedAt }) => ({ step: id, ms: endedAt - startedAt })),
  ];
}

/** Half of the moments are even over time. The others favour short steps and a step's start, where the writes are. */
function momentIn(timeline: Timeline, dice: Dice) {
  const byTime = dice.pick('by time', [true, false]);
  const weights = timeline.map(({ ms }) => (byTime ? ms : 1));
  let left = dice.fraction('step') * weights.reduce((sum, weight) => sum + weight);
  const { step, ms } = timeline[weights.findIndex((weight) => (left -= weight) < 0)];
  return { step, afterMs: ms * dice.fraction('delay') ** (byTime ? 1 : 3) };
}

/** A step that is quicker than it was in the timeline is cut at its end. */
async function reach(command: Target, step: string, afterMs: number) {
  const begun = step === BEFORE_STEPS ? Promise.resolve() : command.untilStep(step);
  const over = command.until((event) => event.step && (step === BEFORE_STEPS || hasEnded(event.step, step)));
  await Promise.race([begun.then(() => sleep(afterMs)), over]).catch(() => {});
}

const hasEnded = ({ id, status }: any, step: string) => id === step && status !== 'running';

function nameOf(pid: number) {
  const line = commandLineOf(pid);
  return (
    /slipway-guard|local-provider|ssh-provider|local-supervisor|(?<=--type=)[\w-]+/.exec(line)?.[0] ??
    basename(line.split(' ')[0])
  );
}

/**
 * Resolves when the command has ended, with every process that it had at the kill. `start` is called again, to be
 * killed sooner, if the command got to its end first: only a kill that lands makes a run.
 */
export async function strike(start: () => Promise<Target> | Target, timeline: Timeline, dice: Dice) {
  const { step, afterMs } = momentIn(timeline, dice);
  for (const share of [1, 0.5, 0.1, 0]) {
    const command = await start();
    await reach(command, step, afterMs * share);
    const family = descendantsOf(command.pid).filter(isRunning);
    if (command.child.exitCode !== null || command.events.at(-1)?.type === 'result') {
      succeeded(await command.done);
      continue;
    }
    const child = dice.pick('a child', [true, false]) ? dice.pick('which child', family) : undefined;
    const victim = child ? nameOf(child) : 'slipway';
    sendSignal(child ?? command.pid, 'SIGKILL');
    const outcome = await command.done;
    if (!child && outcome.code === 0) continue;
    const ending = child ? (outcome.result.error?.code ?? 'carried on') : 'ended';
    console.log(`${dice.title}: killed ${victim} ${Math.round(afterMs * share)} ms into "${step}": ${ending}`);
    // It may fail for the loss of a child, but it has to notice, and to know why.
    expect(ending, JSON.stringify(outcome.result)).not.toMatch(/^(timeout|unexpected)$/);
    return family;
  }
  throw new Error(`The command always ended before it could be killed in "${step}".`);
}
