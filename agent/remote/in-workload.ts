// The operator's side of `jujud in-workload`.
import { JUJUD } from '../../shared/models/agent-image.ts';
import type { Kube } from '../../electron/kube/client.ts';
import { execInPod, type Container } from '../../electron/kube/pods/exec.ts';

const OUTPUT_LIMIT_MB = 16;
/** Longer than the 10 s between its SIGTERM and its SIGKILL. */
const STOPS_WITHIN_MS = 15_000;
export const NO_SUCH_FILE = 3;

export type WorkloadRequest = { dir: string } & (
  | { command: readonly string[]; env: Record<string, string>; tools: string }
  | { read: string }
  | { write: string; contents: string }
);

export interface RawResult {
  code: number;
  stdout: Buffer;
  stderr: Buffer;
}

/** When `signal` aborts, it waits for the command to end and then throws. */
export async function askWorkload(
  kube: Kube,
  container: Container,
  request: WorkloadRequest,
  signal: AbortSignal,
): Promise<RawResult> {
  signal.throwIfAborted();
  const inputEnds = Promise.withResolvers<void>();
  const giveUp = new AbortController();
  let deadline: NodeJS.Timeout | undefined;
  const cancel = (): void => {
    inputEnds.resolve();
    deadline = setTimeout(() => giveUp.abort(signal.reason), STOPS_WITHIN_MS);
  };
  async function* input(): AsyncGenerator<string> {
    yield `${JSON.stringify({ version: 1, ...request })}\n`;
    await inputEnds.promise;
  }
  const [stdout, stderr] = [new Capture(), new Capture()];
  const streams = { stdin: input(), onStdout: stdout.add, onStderr: stderr.add };
  signal.addEventListener('abort', cancel);
  try {
    const code = await execInPod(kube, { ...container, ...streams, command: [JUJUD, 'in-workload'] }, giveUp.signal);
    signal.throwIfAborted();
    return { code, stdout: stdout.contents(), stderr: stderr.contents() };
  } finally {
    signal.removeEventListener('abort', cancel);
    clearTimeout(deadline);
    inputEnds.resolve();
  }
}

class Capture {
  readonly #chunks: Buffer[] = [];
  #room = OUTPUT_LIMIT_MB << 20;

  readonly add = (chunk: Buffer): void => {
    if (this.#room > 0) this.#chunks.push(chunk.subarray(0, this.#room));
    this.#room -= chunk.length;
  };

  contents(): Buffer {
    const note = this.#room < 0 ? `\n[cut off at ${OUTPUT_LIMIT_MB} MB]\n` : '';
    return Buffer.concat([...this.#chunks, Buffer.from(note)]);
  }
}
