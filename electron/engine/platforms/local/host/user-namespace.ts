// Runs a command as root of a new user namespace that has a full range of ids.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { isRoot } from '../../../../../shared/node/os/index.ts';
import { eachLine } from '../../../../../shared/node/process/lines.ts';
import { SYSTEM_PATH } from '../../../../../shared/node/process/programs.ts';
import { runTool } from '../../../../../shared/node/process/tools.ts';
import { unlessAborted } from '../../../../../shared/node/async/wait.ts';
import { hostTool } from './host-tools.ts';
import { type IdMaps, idMaps } from './id-maps.ts';

/** Only a process outside a namespace can map its ids, so the command waits for `mapIds`, and ends if we do. */
export function inUserNamespace(command: readonly string[]): string[] {
  const becomeRoot = [hostTool('setpriv'), '--reuid=0', '--regid=0', '--clear-groups', '--inh-caps=-all'];
  const handshake = 'echo unshared && read _ && exec "$@" </dev/null >&2';
  const unshare = [hostTool('unshare'), '--user', '--keep-caps'];
  return [...unshare, '/bin/sh', '-c', handshake, 'slipway-node', ...becomeRoot, ...command];
}

/** Lets a child that was started with `inUserNamespace` go on. If it has already ended, its exit says why. */
export async function mapIds(child: ChildProcess, maps: IdMaps, signal: AbortSignal): Promise<void> {
  const { pid, stdin, stdout } = child;
  if (pid === undefined || !stdin || !stdout) return;
  stdin.on('error', () => undefined);
  const unshared = new Promise<boolean>((resolve) => {
    stdout.once('data', () => resolve(true)).once('close', () => resolve(false));
    if (stdout.closed) resolve(false);
  });
  if (!(await unlessAborted(unshared, signal))) return;

  for (const kind of ['uid', 'gid'] as const) {
    if (isRoot()) {
      await writeFile(`/proc/${pid}/${kind}_map`, maps[kind].map((range) => `${range.join(' ')}\n`).join(''));
    } else {
      const remedy = `Check your ranges in /etc/sub${kind}, and that new${kind}map is setuid root.`;
      await runTool(hostTool(`new${kind}map`), [pid, ...maps[kind].flat()].map(String), { signal, remedy });
    }
  }
  stdin.end('\n');
  stdout.destroy();
}

export async function runAsNodeRoot(command: readonly string[], signal: AbortSignal): Promise<void> {
  const maps = await idMaps();
  const [program = '', ...args] = inUserNamespace([hostTool('setpriv'), '--pdeathsig=KILL', ...command]);
  const child = spawn(program, args, { env: { PATH: SYSTEM_PATH }, cwd: '/' });
  const output: string[] = [];
  eachLine(child.stderr, (line) => output.length < 20 && output.push(line));
  const closed = once(child, 'close');
  try {
    await mapIds(child, maps, signal);
    await unlessAborted(closed, signal);
  } finally {
    child.kill('SIGKILL');
  }
  if (child.exitCode === 0) return;
  throw new SlipwayError('namespace-failed', output[0] ?? `${command[0]} failed in a user namespace.`, {
    remedy: 'Run `slipway doctor` to see what this machine lacks.',
    logTail: output,
  });
}
