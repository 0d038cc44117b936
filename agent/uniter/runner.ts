import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Stdio } from '../../shared/node/process/stdio.ts';
import { messageOf } from '../../shared/common/errors.ts';
import { Scope } from '../engine/scope.ts';
import { runHookCommand } from '../hook-commands/dispatch.ts';
import type { CommandResult, HookRequest } from '../remote/hook-protocol.ts';
import { type ContextOptions, HookContext } from './context.ts';
import { environmentOf } from './environment.ts';
import { HookOutput } from './hook-output.ts';
import { collectOpsState, restoreOpsState } from './ops-state.ts';
import type { UnitState } from './unit-state.ts';

export interface Job extends Omit<ContextOptions, 'data' | 'signal'> {
  state: UnitState;
  /** Absent for a hook that is skipped. */
  command: string[] | undefined;
  inWorkload?: boolean;
  /** When absent, the job has no input, and its output is logged. */
  stdio?: Stdio;
}

export interface Outcome {
  /** Absent if the command was not run to its end. */
  code?: number;
  tail: string[];
  /** One of these two: what to commit, or why there is nothing. */
  changes?: Pick<UnitState, 'data' | 'opsState' | 'effects'>;
  failure?: string;
}

/** What runs a hook or an action, if the charm has anything for it. */
export function entryPoint(charmDir: string, folder: 'hooks' | 'actions', name: string): string[] | undefined {
  const found = ['dispatch', `${folder}/${name}`].find((path) => existsSync(join(charmDir, path)));
  return found === undefined ? undefined : [`./${found}`];
}

/** Runs charm code, for any number of units, and answers its hook commands for as long as it runs. */
export class HookRunner {
  readonly #contexts = new Map<string, HookContext>();

  readonly answer = async (request: HookRequest): Promise<CommandResult> => {
    const context = this.#contexts.get(request.contextId);
    if (!context) throw new Error('hook commands work only while their hook or action is running');
    return runHookCommand(context, request);
  };

  /** Commits nothing itself. When `signal` aborts, the command is killed and has failed. */
  async run(job: Job, signal: AbortSignal): Promise<Outcome> {
    const { host, state, command } = job;
    using scope = new Scope(signal);
    const context = new HookContext({ ...job, data: state.data, signal: scope.signal });
    const { tail } = context;
    const remote = job.inWorkload ? host.workload : undefined;
    let code: number | undefined;
    try {
      let { opsState } = state;
      if (command) {
        await restoreOpsState(opsState, host.charmDir, remote, signal);
        using logged = new HookOutput((level, line) => context.log(level, line));
        const launch = { command, env: await environmentOf(context), stdio: job.stdio ?? logged };
        this.#contexts.set(context.id, context);
        code = await (remote ?? host.local).run(launch, signal).finally(() => this.#contexts.delete(context.id));
        if (code !== 0) return { code, tail, failure: `it exited with code ${code}` };
        if (opsState || !remote) opsState = (await collectOpsState(host.charmDir, remote, signal)) ?? opsState;
      }
      const effects = await context.effects();
      return { code, tail, changes: { data: structuredClone(context.data), opsState, effects } };
    } catch (error) {
      return { code, tail, failure: messageOf(error) };
    }
  }
}
