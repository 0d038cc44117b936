import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Stdio } from '../../shared/node/process/stdio.ts';
import { messageOf } from '../../shared/common/errors.ts';
import { taskSocket } from '../../shared/common/models/agent-image.ts';
import { Bounce, Uninstall } from '../engine/manifold.ts';
import { Scope } from '../engine/scope.ts';
import { serveHookCommands } from '../remote/hook-protocol.ts';
import { TaskCallers } from '../remote/task-callers.ts';
import type { UnitHost } from '../uniter/host.ts';
import { linkHookCommands } from '../uniter/local-place.ts';
import type { Commands } from '../uniter/operations.ts';
import type { HookRunner } from '../uniter/runner.ts';
import { Uniter } from '../uniter/uniter.ts';
import { ApplicationNotFound } from './api.ts';
import { unitPaths } from './paths.ts';

const RESTART_MS = 3000;
/** Errors that concern the whole operator, and not one unit. */
const FOR_THE_ENGINE = [ApplicationNotFound, Bounce, Uninstall];

export interface SupervisorOptions {
  host: UnitHost;
  runner: HookRunner;
  dataDir: string;
  translateError: ((error: unknown) => unknown) | undefined;
}

/** Keeps one unit's hook loop running, without disturbing the others. */
export class UnitSupervisor {
  readonly #options: SupervisorOptions;
  #uniter: Uniter | undefined;

  constructor(options: SupervisorOptions) {
    this.#options = options;
  }

  /** Resolves when the unit has been removed. */
  async run(signal: AbortSignal): Promise<void> {
    const { host, translateError = (error: unknown): unknown => error } = this.#options;
    for (;;) {
      try {
        return await this.#runOnce(signal);
      } catch (caught) {
        signal.throwIfAborted();
        const error = translateError(caught);
        if (FOR_THE_ENGINE.some((kind) => error instanceof kind)) throw error;
        const message = messageOf(error);
        host.log('error', `The unit's agent failed, and starts again shortly: ${message}`);
        const observedRevision = host.view().application.revision;
        host.statuses.setUnit(host.unit, { observedRevision, agent: { state: 'error', message } });
        await host.clock.sleep(RESTART_MS, signal);
      }
    }
  }

  runCommands(commands: Commands, stdio: Stdio, signal: AbortSignal): Promise<number> {
    if (!this.#uniter) throw new Error(`${this.#options.host.unit} is not running`);
    return this.#uniter.runCommands(commands, stdio, signal);
  }

  async #runOnce(signal: AbortSignal): Promise<void> {
    const { host, runner, dataDir } = this.#options;
    const { dir, tools, socket } = unitPaths(dataDir, host.unit);
    const callers = new TaskCallers();
    this.#uniter = new Uniter(host, runner, callers);
    using listening = new Scope(); // outlives `signal`, as a hook may
    await this.#uniter.run(async () => {
      await linkHookCommands(tools, join(dataDir, 'tools', 'jujud'));
      await serveHookCommands({ socket }, runner.answer, listening.signal);
      await callers.listen(taskSocket(host.unit, dataDir), listening.signal);
    }, signal);
    for (const folder of [dir, tools]) await rm(folder, { recursive: true, force: true });
  }
}
