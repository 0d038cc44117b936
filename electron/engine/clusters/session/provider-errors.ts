// Finds what a cloud's provider is complaining of. Some say it in a condition, some in an event, some only in their log.
import type { LogLine } from '../../../../shared/common/logs.ts';
import type { Trouble } from '../../../../shared/common/runs.ts';
import { conditionOf } from '../../../../shared/node/kube/objects.ts';
import { type AnyCondition, ClusterView, type CapiObject, RESOURCE_SET, titleOf } from '../view/view.ts';

export interface Complaint {
  kind: string;
  name: string;
  message: string;
}

const BAD_REASON = /Fail|Error|Invalid|Unreachable|Unauthori|Denied|NotFound/;
/** What controllers say on their way to success. One may call another's webhook before that one has started. */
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

function troubleOf({ kind, name, message }: Complaint, cluster: string): Trouble {
  const remedy = REMEDIES.find(([pattern]) => pattern.test(message))?.[1](cluster);
  return {
    source: `${kind}/${name}`,
    message,
    remedy: remedy ?? 'The provider keeps trying. Put the cause right, or cancel and delete the cluster.',
  };
}

function isBad({ status, severity, reason = '', message }: AnyCondition): boolean {
  if (status === 'True' || !message || ROUTINE.test(message)) return false;
  return severity === 'Error' || (severity !== 'Info' && BAD_REASON.test(reason));
}

function complaintOf(object: CapiObject, only?: string): Complaint[] {
  const { conditions = [], deprecated, failureMessage } = object.status ?? {};
  const all = only
    ? conditions.filter(({ type }) => type === only)
    : [...conditions, ...(deprecated?.v1beta1?.conditions ?? [])];
  // `Ready` only sums up the others.
  const bad = all.filter(isBad).toSorted((a, b) => Number(a.type === 'Ready') - Number(b.type === 'Ready'));
  const message = (only ? undefined : (failureMessage ?? deprecated?.v1beta1?.failureMessage)) ?? bad[0]?.message;
  return message ? [{ kind: object.kind, name: object.metadata.name, message }] : [];
}

function unquoted(text: string): string {
  try {
    return JSON.parse(text) as string;
  } catch {
    return text.slice(1, -1);
  }
}

/** The error in controller-runtime's "Reconciler error", as klog or zap prints it on one line. */
export function complaintInLog(text: string): Complaint | undefined {
  if (!text.includes('Reconciler error')) return undefined;
  const field = (name: string): string | undefined => {
    const [, quoted] = new RegExp(`(?: (?:${name})=|"(?:${name})": ?)("(?:[^"\\\\]|\\\\.)*")`).exec(text) ?? [];
    return quoted && unquoted(quoted);
  };
  const [kind, name, message] = [field('controllerKind'), field('name'), field('err|error')];
  return kind && name && message ? { kind, name, message } : undefined;
}

/** Each try has a request id and a time of its own. */
function gist(trouble: Trouble | undefined): string | undefined {
  return trouble && `${trouble.source} ${trouble.message.replaceAll(/[\w-]*\d[\w-]*/g, '#')}`;
}

/** A provider tells one error in an event and in its log, each with its own opening words and line breaks. */
function isRetold(earlier: string | undefined, later: string): boolean {
  if (earlier === undefined) return false;
  const [one = '', other = ''] = [earlier, later].map((text) => text.replaceAll(/\s+/g, '').toLowerCase());
  return one.includes(other) || other.includes(one);
}

/** Keeps one trouble on show. An event or a log line is never taken back, so it holds until its subject gets further. */
export class ProviderErrors {
  readonly #cluster: string;
  readonly #show: (trouble: Trouble | undefined) => void;
  /** klog spreads a value with line breaks over several lines. By process. */
  readonly #unfinished = new Map<string, { head: string; lines: string[] }>();
  #view = new ClusterView([]);
  #heard: { complaint: Complaint; progress: string }[] = [];
  /** What the first view complained of, which may have been mended since the last run. */
  #doubted: Set<string> | undefined;
  #shown: Trouble | undefined;

  constructor(cluster: string, show: (trouble: Trouble | undefined) => void) {
    this.#cluster = cluster;
    this.#show = show;
  }

  onView(view: ClusterView): void {
    this.#view = view;
    this.#doubted ??= new Set(this.#stated().map((complaint) => JSON.stringify(complaint)));
    this.#heard = this.#heard.filter(({ complaint, progress }) => progress === this.#progressOf(complaint));
    this.#update();
  }

  /** Call it once the controllers have had time to look at everything again. */
  endGracePeriod(): void {
    this.#doubted = new Set();
    this.#update();
  }

  onEvent(complaint: Complaint | undefined): void {
    if (!complaint || ROUTINE.test(complaint.message)) return;
    const others = this.#heard.filter(
      (old) => old.complaint.kind !== complaint.kind || old.complaint.name !== complaint.name,
    );
    // The first from one subject keeps its place, so that two failing subjects do not take turns.
    const index = this.#heard.findIndex((old) => !others.includes(old));
    if (isRetold(this.#heard[index]?.complaint.message, complaint.message)) return;
    const entry = { complaint, progress: this.#progressOf(complaint) };
    this.#heard = index === -1 ? [...others, entry] : this.#heard.with(index, entry);
    this.#update();
  }

  onLog({ source, text }: LogLine): void {
    const open = this.#unfinished.get(source);
    if (open && text.startsWith('\t')) return void open.lines.push(text.trim());
    this.#unfinished.delete(source);
    if (open)
      return this.onEvent(complaintInLog(open.head + JSON.stringify(open.lines.join(' ')) + text.replace(/^ ?>/, '')));
    if (text.endsWith('"Reconciler error" err=<')) this.#unfinished.set(source, { head: text.slice(0, -1), lines: [] });
    else this.onEvent(complaintInLog(text));
  }

  /** Changes when the subject gets further. One that is not in the view goes by all that the provider looks after. */
  #progressOf({ name }: Complaint): string {
    const { provided } = this.#view;
    const named = provided.filter(({ metadata }) => metadata.name === name);
    const marks = (named.length > 0 ? named : provided).map((object) => [
      titleOf(object),
      object.status?.ready ?? object.status?.initialization?.provisioned ?? false,
      object.status?.conditions?.filter(({ status }) => status === 'True').map(({ type }) => type),
    ]);
    return JSON.stringify(marks);
  }

  #stated(): Complaint[] {
    const view = this.#view;
    const { cluster, infrastructure, provided } = view;
    const isUp = conditionOf(cluster, 'RemoteConnectionProbe')?.status === 'True';
    return [
      ...[infrastructure ?? [], provided].flat().flatMap((object) => complaintOf(object)),
      ...(cluster ? complaintOf(cluster, 'TopologyReconciled') : []),
      ...(isUp ? view.ofKind(RESOURCE_SET).flatMap((set) => complaintOf(set, 'ResourcesApplied')) : []),
    ];
  }

  #update(): void {
    const stated = this.#stated().find((one) => !this.#doubted?.has(JSON.stringify(one)));
    const complaint = stated ?? this.#heard[0]?.complaint;
    const trouble = complaint && troubleOf(complaint, this.#cluster);
    if (gist(trouble) !== gist(this.#shown)) this.#show((this.#shown = trouble));
  }
}
