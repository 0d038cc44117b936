// The operator's side of `jujud in-workload`.
import { JUJUD } from '../../shared/common/models/agent-image.ts';
import type { Kube } from '../../shared/node/kube/client.ts';
import { converseInPod, OlderAgent, PROTOCOL_VERSION } from '../../shared/node/juju/conversation.ts';
import { execInPod, type Container } from '../../shared/node/kube/pods/exec.ts';
import type { Stdio } from '../../shared/node/process/stdio.ts';

const COMMAND = [JUJUD, 'in-workload'];
export const NO_SUCH_FILE = 3;

export type FileRequest = { dir: string } & ({ read: string } | { write: string; contents: string });

export interface RawResult {
  code: number;
  stdout: Buffer;
  stderr: Buffer;
}

/** Resolves to the exit code. When `signal` aborts, it waits for the command to end and then throws. */
export async function runInWorkload(
  kube: Kube,
  container: Container,
  request: { dir: string; run: readonly string[]; env: Record<string, string>; tools: string },
  stdio: Stdio,
  signal: AbortSignal,
): Promise<number> {
  const conversation = { ...container, command: COMMAND, request: { ...request, hasInput: !!stdio.input }, stdio };
  return converseInPod(kube, conversation, signal).catch((error: unknown) => {
    if (error instanceof OlderAgent) error.message += ', which `slipway operator upgrade` replaces';
    throw error;
  });
}

/** `jujud` refuses to read a file of over 16 MB. */
export async function moveFile(
  kube: Kube,
  container: Container,
  request: FileRequest,
  signal: AbortSignal,
): Promise<RawResult> {
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  const streams = {
    stdin: `${JSON.stringify({ version: PROTOCOL_VERSION, ...request })}\n`,
    onStdout: (chunk: Buffer): unknown => stdout.push(chunk),
    onStderr: (chunk: Buffer): unknown => stderr.push(chunk),
  };
  const code = await execInPod(kube, { ...container, ...streams, command: COMMAND }, signal);
  return { code, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr) };
}
