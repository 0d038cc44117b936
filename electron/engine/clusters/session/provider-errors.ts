// Finds the error that holds up an infrastructure provider: in a condition, in an Event, or only in its log.
import { parseJson } from '../../../../shared/common/json.ts';
import type { LogLine } from '../../../../shared/common/logs.ts';
import type { Trouble } from '../../../../shared/common/runs.ts';
import { conditionOf } from '../../../../shared/node/kube/objects.ts';
import { type AnyCondition, ClusterView, type CapiObject, RESOURCE_SET, titleOf } from '../view/view.ts';

export interface ProviderError {
  kind: string;
  name: string;
  message: string;
  /** Only our own providers give one. */
  remedy?: string;
}

const BAD_REASON = /Fail|Error|Invalid|Unreachable|Unauthori|Denied|NotFound/;
/** Transient errors that a healthy run also has, such as a call to a webhook that has not started yet. */
const ROUTINE =
  /the object has been modified|Operation cannot be fulfilled|context canceled|[.-]k8s\.io "[^"]*" not found|connection to the workload cluster is down|check controller logs|failed to call webhook: .*connection refused/i;

const REMEDIES: [RegExp, (cluster: string) => string][] = [
  [
    /quota|limit ?exceeded|insufficient ?\w*capacity/i,
    (): string => 'Raise that quota, or free some of it. The provider keeps trying.',
  ],
  [
    /credential|password|authenticat|auth ?failure|unauthori|forbidden|denied|token|\blogin\b|api ?key|\b40[13]\b/i,
    (cluster): string =>
      `Check the account and its permissions. To use other credentials, cancel, run \`slipway cluster credentials ${cluster}\`, and resume.`,
  ],
  [
    /\b(image|ami|template)\b|InvalidAMI/i,
    (): string => 'Check that the machine image exists, and that the account may use it. The provider keeps trying.',
  ],
];

function troubleOf({ kind, name, message, remedy: given }: ProviderError, cluster: string): Trouble {
  const remedy = given ?? REMEDIES.find(([pattern]) => pattern.test(message))?.[1](cluster);
  return {
    source: `${kind}/${name}`,
    message,
    remedy: remedy ?? 'The provider keeps trying. Put the cause right, or cancel and delete the cluster.',
  };
}

function isFailure({ status, severity, reason = '', message }: AnyCondition): boolean {
  if (status === 'True' || !message || ROUTINE.test(message)) return false;
  return severity === 'Error' || (severity !== 'Info' && BAD_REASON.test(reason));
}

function errorsInStatus(object: CapiObject, only?: string): ProviderError[] {
  const { conditions = [], deprecated, failureMessage, failure } = object.status ?? {};
  if (failure)
    return [{ kind: object.kind, name: object.metadata.name, message: failure.message, remedy: failure.remedy }];
  const all = only
    ? conditions.filter(({ type }) => type === only)
    : [...conditions, ...(deprecated?.v1beta1?.conditions ?? [])];
  // `Ready` only sums up the others.
  const bad = all.filter(isFailure).toSorted((a, b) => Number(a.type === 'Ready') - Number(b.type === 'Ready'));
  const message = (only ? undefined : (failureMessage ?? deprecated?.v1beta1?.failureMessage)) ?? bad[0]?.message;
  return message ? [{ kind: object.kind, name: object.metadata.name, message }] : [];
}

function unquoted(text: string): string {
  return (parseJson(text) as string | undefined) ?? text.slice(1, -1);
}

/** The error in controller-runtime's "Reconciler error", as klog or zap prints it on one line. */
export function errorInLog(text: string): ProviderError | undefined {
  if (!text.includes('Reconciler error')) return undefined;
  const field = (name: string): string | undefined => {
    const [, quoted] = new RegExp(`(?: (?:${name})=|"(?:${name})": ?)("(?:[^"\\\\]|\\\\.)*")`).exec(text) ?? [];
    return quoted && unquoted(quoted);
  };
  const [kind, name, message] = [field('controllerKind'), field('name'), field('err|error')];
  return kind && name && message ? { kind, name, message } : undefined;
}

/** Leaves out request ids and times, which differ at each retry of the same error. */
function fingerprint(trouble: Trouble | undefined): string | undefined {
  return trouble && `${trouble.source} ${trouble.message.replaceAll(/[\w-]*\d[\w-]*/g, '#')}`;
}

/** A provider reports one error both in an Event and in its log, with different prefixes and line breaks. */
function isDuplicate(earlier: string | undefined, later: string): boolean {
  if (earlier === undefined) return false;
  const [one = '', other = ''] = [earlier, later].map((text) => text.replaceAll(/\s+/g, '').toLowerCase());
  return one.includes(other) || other.includes(one);
}

/** Shows one error at a time. Events and log lines are never retracted, so theirs last until their object makes progress. */
export class ProviderErrors {
  readonly #cluster: string;
  readonly #show: (trouble: Trouble | undefined) => void;
  /** klog spreads a value with line breaks over several lines. These are the values so far, by process. */
  readonly #partialLines = new Map<string, { head: string; lines: string[] }>();
  #view = new ClusterView([]);
  #reported: { error: ProviderError; progress: string }[] = [];
  /** The errors in the first view. They date from the last run, so they are hidden for the grace period. */
  #stale: Set<string> | undefined;
  #shown: Trouble | undefined;

  constructor(cluster: string, show: (trouble: Trouble | undefined) => void) {
    this.#cluster = cluster;
    this.#show = show;
  }

  onView(view: ClusterView): void {
    this.#view = view;
    this.#stale ??= new Set(this.#inStatus().map((error) => JSON.stringify(error)));
    this.#reported = this.#reported.filter(({ error, progress }) => progress === this.#progressOf(error));
    this.#update();
  }

  /** Call this once the controllers have had time to reconcile every object. */
  endGracePeriod(): void {
    this.#stale = new Set();
    this.#update();
  }

  onEvent(error: ProviderError | undefined): void {
    if (!error || ROUTINE.test(error.message)) return;
    const others = this.#reported.filter((old) => old.error.kind !== error.kind || old.error.name !== error.name);
    // An object keeps its place in the list, so that two failing objects do not take turns on show.
    const index = this.#reported.findIndex((old) => !others.includes(old));
    if (isDuplicate(this.#reported[index]?.error.message, error.message)) return;
    const entry = { error, progress: this.#progressOf(error) };
    this.#reported = index === -1 ? [...others, entry] : this.#reported.with(index, entry);
    this.#update();
  }

  onLog({ source, text }: LogLine): void {
    const open = this.#partialLines.get(source);
    if (open && text.startsWith('\t')) return void open.lines.push(text.trim());
    this.#partialLines.delete(source);
    if (open)
      return this.onEvent(errorInLog(open.head + JSON.stringify(open.lines.join(' ')) + text.replace(/^ ?>/, '')));
    if (text.endsWith('"Reconciler error" err=<'))
      this.#partialLines.set(source, { head: text.slice(0, -1), lines: [] });
    else this.onEvent(errorInLog(text));
  }

  /** Changes when the error's object makes progress. For an object not in the view, any infrastructure object counts. */
  #progressOf({ name }: ProviderError): string {
    const { provided } = this.#view;
    const named = provided.filter(({ metadata }) => metadata.name === name);
    const marks = (named.length > 0 ? named : provided).map((object) => [
      titleOf(object),
      object.status?.ready ?? object.status?.initialization?.provisioned ?? false,
      object.status?.conditions?.filter(({ status }) => status === 'True').map(({ type }) => type),
    ]);
    return JSON.stringify(marks);
  }

  #inStatus(): ProviderError[] {
    const view = this.#view;
    const { cluster, infrastructure, provided } = view;
    const isUp = conditionOf(cluster, 'RemoteConnectionProbe')?.status === 'True';
    return [
      ...[infrastructure ?? [], provided].flat().flatMap((object) => errorsInStatus(object)),
      ...(cluster ? errorsInStatus(cluster, 'TopologyReconciled') : []),
      ...(isUp ? view.ofKind(RESOURCE_SET).flatMap((set) => errorsInStatus(set, 'ResourcesApplied')) : []),
    ];
  }

  #update(): void {
    const inStatus = this.#inStatus().find((one) => !this.#stale?.has(JSON.stringify(one)));
    const error = inStatus ?? this.#reported[0]?.error;
    const trouble = error && troubleOf(error, this.#cluster);
    if (fingerprint(trouble) !== fingerprint(this.#shown)) this.#show((this.#shown = trouble));
  }
}
