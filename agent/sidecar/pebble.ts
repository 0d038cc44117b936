// Follows one container's Pebble through its socket.
import { get, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { pause } from '../../shared/node/async/wait.ts';
import { codeOf, messageOf } from '../../shared/common/errors.ts';
import type { PebbleReport } from '../uniter/pod-hooks.ts';

/** A socket cannot be watched for starting to answer, so it is polled. */
const CONNECT_EVERY_MS = 200;
/** Each command that a charm runs makes several notices. */
const GATHER_MS = 50;
const WAIT_SECONDS = 30;
const SILENCE_LIMIT_MS = 2000 * WAIT_SECONDS;
const NOT_RUNNING = /^(ENOENT|ECONNREFUSED|ECONNRESET|EPIPE)$/;

const SystemInfo = z.object({ 'boot-id': z.string() });
const Notices = z.nullable(z.array(z.object({ id: z.string(), key: z.string(), 'last-repeated': z.string() })));
const Checks = z.nullable(z.array(z.object({ name: z.string(), status: z.string() })));

/** Pebble writes times in UTC and drops the fraction's trailing zeros, which spoils their order as text. */
export function sortableTime(time: string): string {
  return time.replace(/(?:\.(\d*))?Z$/, (_, fraction: string = '') => `.${fraction.padEnd(9, '0')}Z`);
}

async function ask<Result>(
  socketPath: string,
  path: string,
  schema: z.ZodMiniType<Result>,
  signal: AbortSignal,
): Promise<Result> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const sent = get({ socketPath, path, signal, agent: false, timeout: SILENCE_LIMIT_MS }, resolve);
    sent.on('timeout', () => sent.destroy(new Error('it stopped answering'))).on('error', reject);
  });
  const { result } = (await json(response)) as { result?: { message?: string } };
  if (response.statusCode !== 200) throw new Error(result?.message ?? `HTTP ${response.statusCode}`);
  return schema.parse(result);
}

async function reportOf(socket: string, signal: AbortSignal): Promise<PebbleReport> {
  const { 'boot-id': bootId } = await ask(socket, '/v1/system-info', SystemInfo, signal);
  const [notices, checks] = await Promise.all([
    ask(socket, '/v1/notices?users=all&types=custom', Notices, signal),
    ask(socket, '/v1/checks', Checks, signal),
  ]);
  return {
    bootId,
    notices: (notices ?? []).map(({ id, key, 'last-repeated': at }) => ({ id, key, at: sortableTime(at) })),
    checks: checks ?? [],
  };
}

/** Resolves to the time of the newest notice. A check that goes down or comes up makes one too. */
async function untilNotice(socket: string, after: string, signal: AbortSignal): Promise<string> {
  const query = new URLSearchParams({ users: 'all', timeout: `${WAIT_SECONDS}s`, ...(after && { after }) });
  const notices = await ask(socket, `/v1/notices?${query.toString()}`, Notices, signal);
  return notices?.at(-1)?.['last-repeated'] ?? after;
}

export interface PebbleListener {
  /** `undefined` when Pebble no longer answers. */
  onReport: (report: PebbleReport | undefined) => void;
  onProblem: (message: string) => void;
}

/** Ends only by throwing, when `signal` aborts. */
export async function watchPebble(socket: string, listener: PebbleListener, signal: AbortSignal): Promise<void> {
  let told: PebbleReport | undefined;
  const tell = (report: PebbleReport | undefined): void => {
    if (!isDeepStrictEqual(report, told)) listener.onReport((told = report));
  };
  for (let problem = ''; ; await pause(CONNECT_EVERY_MS, signal)) {
    try {
      for (let after = ''; ; await pause(GATHER_MS, signal)) {
        tell(await reportOf(socket, signal));
        problem = '';
        after = await untilNotice(socket, after, signal);
      }
    } catch (error) {
      signal.throwIfAborted();
      tell(undefined);
      const isNews = !NOT_RUNNING.test(codeOf(error) ?? '') && messageOf(error) !== problem;
      if (isNews) listener.onProblem((problem = messageOf(error)));
    }
  }
}
