import { mkdir, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { Child } from '../../electron/process/child.ts';
import { eachLine } from '../../electron/process/lines.ts';
import { SYSTEM_PATH } from '../../electron/process/programs.ts';
import { HOOK_COMMANDS } from '../../shared/models/agent-image.ts';
import type { CommandResult } from '../remote/hook-protocol.ts';
import type { Launch, Place } from './host.ts';

const KILL_GRACE_MS = 3000;
const KEPT_CHARACTERS = 1024 * 1024;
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

  async function run({ command, env, onLine }: Launch, signal: AbortSignal): Promise<CommandResult> {
    signal.throwIfAborted();
    const [program = '', ...args] = command;
    const child = new Child({ program, args, env: { ...own, ...env }, cwd: charmDir }, () => undefined);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      const stream = child.output(name);
      stream?.on('data', (text: string) => (output[name] = (output[name] + text).slice(-KEPT_CHARACTERS)));
      if (stream && onLine) eachLine(stream, (line) => onLine(line, name));
    }
    const kill = (): void => void child.stop(KILL_GRACE_MS);
    signal.addEventListener('abort', kill);
    const { how } = await child.exited;
    signal.removeEventListener('abort', kill);
    // Even if it caught the signal and exited 0, it did not finish its work.
    signal.throwIfAborted();
    const code = child.exitCode;
    if (code === undefined || code < 0) throw new Error(`${program} ${how}`);
    return { code, ...output };
  }
  return { run };
}
