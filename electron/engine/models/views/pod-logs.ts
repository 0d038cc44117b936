// The logs of a model's operators and workloads.
import { finished } from 'node:stream/promises';
import { messageOf } from '../../../../shared/common/errors.ts';
import { parseJson } from '../../../../shared/common/json.ts';
import { LOG_LEVELS, type LogLevel, type LogLine } from '../../../../shared/common/logs.ts';
import { inAnyScheme } from '../../../../shared/node/juju/labels.ts';
import { OPERATOR_CONTAINER } from '../../../../shared/common/models/names.ts';
import type { Pod } from '../../../../shared/node/kube/workloads.ts';
import { CHARM_CONTAINER } from '../../../../shared/node/juju/sidecar-pod.ts';
import { isUnitTemplate } from '../../../../shared/node/juju/unit-pods.ts';
import type { ModelRef } from '../../../../shared/common/models/views.ts';
import { ignoreStatus, type Kube } from '../../../../shared/node/kube/client.ts';
import { POD } from '../../../../shared/node/kube/objects.ts';
import { watchKind } from '../../../../shared/node/kube/watch.ts';
import { eachLine } from '../../../../shared/node/process/lines.ts';
import { levelOf } from '../../../../shared/node/process/log-level.ts';
import { pause } from '../../../../shared/node/async/wait.ts';
import { openModel } from '../open-model.ts';

const BACKLOG_LINES = 2000;
/** Room for the longest line that an agent writes. */
const LONGEST_LINE = 65_536;
const BATCH_MS = 100;
const RECONNECT_MS = 1000;
/** Pebble logs each request, and a unit's agent never stops making these. */
const PEBBLE_POLL = /^\S+ \[pebble\] GET \/v1\/(notices|checks|system-info|health)\S* \S+ 200\b/;

/** One run of one container. */
interface Stream {
  key: string;
  pod: Pod;
  container: string;
  running: boolean;
}

function streamsOf(pod: Pod): Stream[] {
  const { initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
  return [...initContainerStatuses, ...containerStatuses]
    .filter(({ state, lastState }) => state?.running ?? state?.terminated ?? lastState?.terminated)
    .map(({ name, restartCount, state }) => ({
      key: `${pod.metadata.uid}/${name}/${restartCount}`,
      pod,
      container: name,
      running: state?.running !== undefined,
    }));
}

function agentLineIn(text: string): Omit<LogLine, 'time'> | undefined {
  const { source, level, text: said } = (parseJson(text) ?? {}) as LogLine;
  const isWhole = typeof source === 'string' && typeof said === 'string' && LOG_LEVELS.includes(level);
  return isWhole ? { source, level, text: said } : undefined;
}

export function workloadLevelOf(text: string): LogLevel {
  return PEBBLE_POLL.test(text) ? 'debug' : levelOf(text);
}

/** The kubelet puts its time first. Our agents name their own source and level; a workload is `web/0:container`. */
function toLogLine({ pod, container }: Stream, stamp: string, text: string): LogLine {
  const { name, annotations } = pod.metadata;
  const isUnit = isUnitTemplate(pod);
  const source = `${isUnit ? name.replace(/-(\d+)$/, '/$1') : (inAnyScheme(annotations, 'unit') ?? name)}:${container}`;
  const own = container === (isUnit ? CHARM_CONTAINER : OPERATOR_CONTAINER) ? agentLineIn(text) : undefined;
  return { time: Date.parse(stamp) || Date.now(), ...(own ?? { source, level: workloadLevelOf(text), text }) };
}

async function readStream(
  kube: Kube,
  stream: Stream,
  query: Record<string, string>,
  onLine: (stamp: string, text: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const { namespace, name } = stream.pod.metadata;
  const search = new URLSearchParams({ container: stream.container, timestamps: 'true', ...query }).toString();
  const response = await kube.open(`/api/v1/namespaces/${namespace}/pods/${name}/log?${search}`, {
    accept: '*/*',
    signal,
  });
  const split = (line: string): void => {
    const [stamp = ''] = line.split(' ', 1);
    if (line.length > stamp.length) onLine(stamp, line.slice(stamp.length + 1));
  };
  eachLine(response, split, LONGEST_LINE);
  await finished(response);
}

/** Carries on after a break from the last line that it had. */
async function followStream(
  kube: Kube,
  stream: Stream,
  isRunning: () => boolean,
  emit: (line: LogLine) => void,
  signal: AbortSignal,
): Promise<void> {
  let last = '';
  do {
    // The server takes whole seconds, so it sends some lines again. Its stamps have a fixed width.
    const seen = last;
    const from: Record<string, string> = seen ? { sinceTime: seen } : { tailLines: String(BACKLOG_LINES) };
    const onLine = (stamp: string, text: string): void => {
      if (stamp > seen) emit(toLogLine(stream, (last = stamp), text));
    };
    await readStream(kube, stream, { follow: 'true', ...from }, onLine, signal).catch(() => undefined);
    await pause(RECONNECT_MS, signal).catch(() => undefined);
  } while (!signal.aborted && isRunning());
}

const byTime = (a: LogLine, b: LogLine): number => a.time - b.time;

/** The recent lines of every container, in time order. */
export async function readModelLogs(ref: ModelRef, signal: AbortSignal): Promise<LogLine[]> {
  const { kube, name } = await openModel(ref, signal);
  const lines: LogLine[] = [];
  const read = (stream: Stream): Promise<void> =>
    readStream(
      kube,
      stream,
      { tailLines: String(BACKLOG_LINES) },
      (stamp, text) => lines.push(toLogLine(stream, stamp, text)),
      signal,
    ).catch(ignoreStatus(400, 404)); // the pod has just gone or restarted
  await Promise.all((await kube.list<Pod>(POD, name, signal)).items.flatMap(streamsOf).map(read));
  return lines.toSorted(byTime);
}

/** Calls `listener` with the recent lines of every container, then with batches of new ones, until `signal` aborts. */
export function followModelLogs(ref: ModelRef, listener: (lines: LogLine[]) => void, signal: AbortSignal): void {
  const batch: LogLine[] = [];
  function emit(line: LogLine): void {
    if (batch.push(line) === 1)
      setTimeout(() => signal.aborted || listener(batch.splice(0).toSorted(byTime)), BATCH_MS);
  }
  let lastProblem = '';
  function onProblem(text: string): void {
    if (text !== lastProblem) emit({ time: Date.now(), source: 'slipway', level: 'warn', text });
    lastProblem = text;
  }
  async function start(): Promise<void> {
    const { kube, name: namespace } = await openModel(ref, signal);
    let streams = new Map<string, Stream>();
    const update = (pods: Pod[]): void => {
      const known = streams;
      lastProblem = '';
      streams = new Map(pods.flatMap(streamsOf).map((stream) => [stream.key, stream]));
      for (const [key, stream] of streams)
        if (!known.has(key)) void followStream(kube, stream, () => streams.get(key)?.running === true, emit, signal);
    };
    watchKind(kube, { ...POD, namespace, onProblem }, update, signal);
  }
  start().catch((error: unknown) => onProblem(messageOf(error)));
}
