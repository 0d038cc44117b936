// The caller's side of agent/remote/conversation.ts, through a pod exec. A bare exec cannot tell the command
// that its input broke off rather than ended.
import { PassThrough } from 'node:stream';
import * as z from 'zod/mini';
import { SlipwayError } from '../../common/errors.ts';
import { parseJson } from '../../common/json.ts';
import { wholeLines } from '../process/lines.ts';
import type { Stdio } from '../process/stdio.ts';
import { unlessAborted } from '../async/wait.ts';
import type { Kube } from '../kube/client.ts';
import { type Container, execInPod } from '../kube/pods/exec.ts';

export const PROTOCOL_VERSION = 1;
const LINE_LIMIT_MB = 1;
/** Longer than the 10 s between the SIGTERM of `jujud in-workload` and its SIGKILL. */
const STOPS_WITHIN_MS = 15_000;
/** The exit code of a `jujud` that does not know what it is asked for. */
const NOT_UNDERSTOOD = 2;

const Message = z.object({
  ready: z.optional(z.boolean()),
  read: z.optional(z.object({ more: z.literal(true) })),
  write: z.optional(z.object({ stream: z.enum(['stdout', 'stderr']), base64: z.string() })),
  result: z.optional(z.object({ code: z.int(), stderr: z.string() })),
});

export interface PodConversation extends Container {
  /** A `jujud` that answers on its standard output, and stays until its input ends. */
  command: readonly string[];
  request: object;
  stdio: Stdio;
  onReady?: () => void;
}

export class OlderAgent extends Error {}

function lostConnection(pod: string, why: string): SlipwayError {
  return new SlipwayError('connection-lost', `The connection to pod ${pod} ended early: ${why}.`, {
    remedy: 'Check that the pod is running, then try again.',
  });
}

/** Resolves to the result's code, after all output. When `signal` aborts, it hangs up, waits for the other side and throws. */
export async function converseInPod(kube: Kube, conversation: PodConversation, signal: AbortSignal): Promise<number> {
  signal.throwIfAborted();
  const { request, stdio, onReady, ...exec } = conversation;
  const [said, heard] = [new PassThrough(), new PassThrough()];
  const say = (message: object): unknown => said.writableEnded || said.write(`${JSON.stringify(message)}\n`);
  const [dropped, failed] = [new AbortController(), new AbortController()];
  const unwanted = AbortSignal.any([signal, failed.signal]);
  let stderr = '';
  const onStderr = (chunk: Buffer): unknown => (stderr = (stderr + chunk.toString()).slice(-2000));
  say({ version: PROTOCOL_VERSION, ...request });
  const exited = execInPod(kube, { ...exec, stdin: said, stdout: heard, onStderr }, dropped.signal);
  exited.finally(() => heard.end()).catch(() => undefined);

  const chunks = stdio.input?.[Symbol.asyncIterator]();
  const answerRead = async (): Promise<void> => {
    const chunk = (await chunks?.next())?.value as Buffer | undefined;
    say({ base64: chunk?.toString('base64') ?? '', error: '' });
  };
  // One at a time: after a generator has thrown, its later reads would report an end that never came.
  let answered = Promise.resolve();
  async function listen(): Promise<number> {
    for await (const line of wholeLines(heard.iterator({ destroyOnReturn: false }), LINE_LIMIT_MB)) {
      unwanted.throwIfAborted();
      const { ready, read, write, result } = parseMessage(line, exec.pod);
      if (ready) onReady?.();
      if (read) (answered = answered.then(answerRead)).catch((error: unknown) => failed.abort(error));
      if (write) await stdio.write(write.stream, Buffer.from(write.base64, 'base64'));
      if (result?.stderr) await stdio.write('stderr', Buffer.from(result.stderr));
      if (result) return result.code;
    }
    const code = await exited;
    if (code === NOT_UNDERSTOOD) throw new OlderAgent(`pod ${exec.pod} runs the agent of an older Slipway`);
    throw lostConnection(exec.pod, stderr.trim().replace(/^ERROR /, '') || `its helper exited with code ${code}`);
  }

  try {
    return await unlessAborted(listen(), unwanted);
  } catch (error) {
    said.end();
    heard.destroy();
    await unlessAborted(exited, AbortSignal.timeout(STOPS_WITHIN_MS)).catch(() => undefined);
    throw error;
  } finally {
    said.end();
    dropped.abort();
  }
}

function parseMessage(line: string, pod: string): z.infer<typeof Message> {
  const { data } = Message.safeParse(parseJson(line));
  if (!data) throw lostConnection(pod, 'its agent hung up');
  return data;
}
