import { randomBytes } from 'node:crypto';
import type { Kube } from '../../shared/node/kube/client.ts';
import { execInPod, type Container } from '../../shared/node/kube/pods/exec.ts';

const STOPS_WITHIN_MS = 15_000;

/** The words arrive as arguments, so the shell never parses them. */
const RECORD_PID = 'echo $$ >"$1" && cd "$2" && shift 2 && exec "$@"';
/** An exec'd process leads its own group. */
const STOP_GROUP = `read -r pid <"$1" && kill -TERM "-$pid" || exit 0
tenths=0
while kill -0 "-$pid" && [ $tenths -lt 110 ]; do
  [ $tenths -lt 100 ] || kill -KILL "-$pid"
  sleep 0.1
  tenths=$((tenths + 1))
done`;

/** Runs a command in a container that has a shell, and throws unless it exits 0. Aborting ends it and its children. */
export async function runInContainer(
  kube: Kube,
  container: Container,
  { command, cwd = '/' }: { command: readonly string[]; cwd?: string },
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted();
  const pidFile = `/tmp/${randomBytes(8).toString('hex')}.pid`;
  let output = '';
  const collect = (chunk: Buffer): unknown => (output = (output + chunk.toString()).slice(-4000));
  const wrapped = ['sh', '-c', RECORD_PID, 'sh', pidFile, cwd, ...command];
  try {
    const code = await execInPod(
      kube,
      { ...container, command: wrapped, onStdout: collect, onStderr: collect },
      signal,
    );
    if (code !== 0) throw new Error(`\`${command.join(' ')}\` exited with code ${code}: ${output.trim()}`);
  } catch (error) {
    if (!signal.aborted) throw error;
    const stop = { ...container, command: ['sh', '-c', STOP_GROUP, 'sh', pidFile] };
    // This exec fails when the container has gone, and then so has the command.
    await execInPod(kube, stop, AbortSignal.timeout(STOPS_WITHIN_MS)).catch(() => undefined);
    throw error;
  }
}
