import { mkdir, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { TetheredProcess } from '../../shared/node/process/child.ts';
import { SYSTEM_PATH } from '../../shared/node/process/programs.ts';
import { unlessAborted } from '../../shared/node/async/wait.ts';
import { HOOK_COMMANDS } from '../../shared/common/models/agent-image.ts';
import { Scope, untilAborted } from '../engine/scope.ts';
import type { Launch, Place } from './host.ts';

const KILL_GRACE_MS = 3000;
/** The shell also runs a script that has no `#!` line. */
const THROUGH_PIPES = ['piped', '/bin/sh', '-c', 'exec "$@"', 'slipway'];
const INHERITED = /^(HOME|TZ|SSL_CERT_(FILE|DIR)|KUBERNETES_(SERVICE_|PORT).*)$/;

export interface LocalPlaceOptions {
  charmDir: string;
  /** From `linkHookCommands`. */
  toolsDir: string;
  /** Where hook commands are served. */
  socket: string;
}

export async function linkHookCommands(toolsDir: string, jujud: string): Promise<void> {
  await rm(toolsDir, { recursive: true, force: true });
  await mkdir(toolsDir, { recursive: true });
  await Promise.all(['jujud', ...HOOK_COMMANDS].map((name) => symlink(jujud, join(toolsDir, name))));
}

/** Runs a charm's code as a child that cannot outlive this process. */
export function localPlace({ charmDir, toolsDir, socket }: LocalPlaceOptions): Place {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  const own = {
    ...(Object.fromEntries(inherited) as Record<string, string>),
    PATH: `${toolsDir}:${process.env.PATH ?? SYSTEM_PATH}`,
    JUJU_AGENT_SOCKET_NETWORK: 'unix',
    JUJU_AGENT_SOCKET_ADDRESS: socket,
  };

  async function run({ command, env, stdio }: Launch, signal: AbortSignal): Promise<number> {
    signal.throwIfAborted();
    using wanted = new Scope(signal);
    const launch = { program: join(toolsDir, 'jujud'), args: [...THROUGH_PIPES, ...command], cwd: charmDir };
    const child = new TetheredProcess({ ...launch, env: { ...own, ...env } }, stdio.input !== undefined);
    void untilAborted(wanted.signal).then(() => child.stop(KILL_GRACE_MS));
    if (stdio.input && child.stdin) feed(stdio.input, child.stdin).catch(wanted.abort);
    const copies = (['stdout', 'stderr'] as const).map(async (name) => {
      for await (const bytes of (child.output(name) ?? []) as AsyncIterable<Buffer>)
        if (!wanted.signal.aborted)
          await unlessAborted(
            Promise.try(() => stdio.write(name, bytes)),
            wanted.signal,
          ).catch(wanted.abort);
    });
    const [{ how }] = await Promise.all([child.exited, ...copies]);
    // Even if the command caught the signal and exited 0, it did not finish its work.
    wanted.signal.throwIfAborted();
    const code = child.exitCode;
    if (code === undefined || code < 0) throw new Error(`${command[0]} ${how}`);
    return code;
  }
  return { run };
}

/** Unlike `pipeline`, it leaves `stdin` open when the input breaks off, and lets a command exit without reading. */
async function feed(input: AsyncIterable<Buffer>, stdin: Writable): Promise<void> {
  stdin.on('error', () => undefined);
  for await (const bytes of input) if (await new Promise((resolve) => stdin.write(bytes, resolve))) return;
  stdin.end();
}
