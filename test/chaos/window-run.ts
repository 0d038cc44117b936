// A run on the cluster "demo" that the real window makes, in the shape of a command, so that the killer can strike it.
import type { ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { latestRun } from '../../electron/engine/runs/run-store.ts';
import { Lock } from '../../shared/node/storage/lock.ts';
import type { Workstation } from '../e2e/workstation.ts';
import type { Target } from './killer.ts';

const LOOK_MS = 20;

export async function openWindow(workstation: Workstation) {
  const app = await workstation.launch();
  const page = await app.firstWindow();
  await page.waitForSelector('main button');
  return { app, page };
}

/** It is followed through its files, since the page may be what is killed. The window closes when the run has ended. */
export class WindowRun implements Target {
  readonly child: ChildProcess;
  readonly pid: number;
  readonly events: any[] = [];
  readonly done: Target['done'];
  #isOver = false;

  static async start(workstation: Workstation, call: string, input: object) {
    const { app, page } = await openWindow(workstation);
    const begun = await page.evaluate(([name, given]) => (globalThis as any).slipway.call(name, given), [call, input]);
    if (!begun.ok) throw new Error(begun.failure.message);
    return new WindowRun(workstation, app.process(), begun.value.id);
  }

  private constructor(workstation: Workstation, child: ChildProcess, id: string) {
    this.child = child;
    this.pid = child.pid!;
    this.done = this.#follow(workstation, id).finally(() => (this.#isOver = true));
  }

  async until(wanted: (event: any) => boolean) {
    while (!this.events.some(wanted)) {
      if (this.#isOver) throw new Error('It ended first.');
      await sleep(LOOK_MS);
    }
  }

  untilStep(id: string) {
    return this.until(({ step }) => step?.id === id);
  }

  async #follow(workstation: Workstation, id: string) {
    const lock = new Lock(join(workstation.path, 'locks'), 'demo');
    const read = () => latestRun(workstation.inCluster('demo', 'runs'), (run) => run.id === id);
    while (await lock.holder()) {
      const begun = (await read())?.steps.filter(({ status }) => status !== 'pending') ?? [];
      this.events.splice(0, Infinity, ...begun.map((step) => ({ type: 'step', step })));
      await sleep(LOOK_MS);
    }
    // A delete takes its own record along.
    const { status = 'succeeded', failure } = (await read()) ?? {};
    const result = { type: 'result', error: status === 'running' ? { code: 'the window ended' } : failure };
    this.events.push(result);
    await workstation.closeWindows();
    const code = status === 'succeeded' ? 0 : 1;
    return { code, stdout: JSON.stringify(result), stderr: '', events: this.events, result };
  }
}
