import * as z from 'zod';
import type { AddonList } from '../addons.ts';
import type { Answers, FieldProblem, Patch, Preview } from '../answers.ts';
import type { CheckResult, HostKey } from '../checks.ts';
import type { ClusterSummary, Workloads } from '../clusters.ts';
import type { Failure } from '../errors.ts';
import { answers, name, nothing, text, variables } from '../inputs.ts';
import { operationRequest } from '../requests.ts';
import { cloudCallInputs, type CloudCallOutputs } from './clouds.ts';
import { desktopCallInputs, desktopTopicInputs, type DesktopCallOutputs, type DesktopTopicValues } from './desktop.ts';
import { logCallInputs, logTopicInputs, type LogCallOutputs, type LogTopicValues } from './logs.ts';
import {
  modelCallInputs,
  modelTopicInputs,
  type CharmCallOutputs,
  type ModelCallOutputs,
  type ModelTopicValues,
} from './models.ts';
import type { MenuCommand } from '../menu.ts';
import type { MachineList } from '../machines.ts';
import type { PlatformInfo, Question } from '../platforms.ts';
import type { RunSnapshot } from '../runs.ts';

const cluster = z.strictObject({ name });
const ownRun = z.strictObject({ id: text });

/** What the page may ask for. Files are chosen in the main process's own dialogs, or dropped. */
export const callInputs = {
  ...modelCallInputs,
  ...cloudCallInputs,
  ...desktopCallInputs,
  ...logCallInputs,
  'app.info': nothing,
  'clipboard.write': z.strictObject({ text: z.string() }),
  'answers.validate': answers,
  'answers.version': answers,
  'answers.parsePatch': z.strictObject({ text: z.string().max(256 * 1024) }),
  'answers.check': answers,
  'hosts.check': z.strictObject({ answers, only: z.array(text).max(1000).optional() }),
  'hosts.approveKey': z.strictObject({ answers, address: text, fingerprint: text }),
  'cluster.unknownKey': z.strictObject({ name, addresses: z.array(text).max(1000) }),
  'cluster.approveKey': z.strictObject({ name, address: text, fingerprint: text }),
  'answers.preview': answers,
  'answers.save': answers,
  'answers.load': nothing,
  'image.pick': cluster,
  'backup.pick': cluster,
  'run.start': z.strictObject({ request: operationRequest, secrets: variables.optional() }),
  'run.retry': ownRun,
  'run.cancel': ownRun,
  'kubeconfig.copy': cluster,
  'kubeconfig.save': cluster,
} satisfies Record<keyof CallOutputs, z.ZodType>;

/** Where a call opens a file dialog, `undefined` means that the user dismissed it. Saves give the path written. */
export interface CallOutputs
  extends ModelCallOutputs, CharmCallOutputs, CloudCallOutputs, DesktopCallOutputs, LogCallOutputs {
  'app.info': AppInfo;
  'clipboard.write': void;
  'answers.validate': FieldProblem[];
  /** For answers that name no version: the newest that has an image, or else the platform's default. */
  'answers.version': string;
  'answers.parsePatch': Patch['patch'];
  'answers.check': CheckResult[];
  /** Only the hosts' checks. The answers may be unfinished. */
  'hosts.check': CheckResult[];
  /** Adds the key that a check showed to the user's known_hosts. */
  'hosts.approveKey': void;
  /** The first key that awaits approval, among hosts that are to join a cluster. */
  'cluster.unknownKey': HostKey | undefined;
  'cluster.approveKey': void;
  'answers.preview': Preview;
  'answers.save': string | undefined;
  'answers.load': { answers: Answers; questions: Question[]; namesVersion: boolean } | undefined;
  'image.pick': string | undefined;
  /** Where to save a backup. */
  'backup.pick': string | undefined;
  'run.start': RunSnapshot;
  /** Starts a run's request again, which the main process has kept so that the page stores no password. */
  'run.retry': RunSnapshot;
  'run.cancel': void;
  'kubeconfig.copy': void;
  'kubeconfig.save': string | undefined;
}

/** What the page may watch. */
export const topicInputs = {
  ...modelTopicInputs,
  ...desktopTopicInputs,
  ...logTopicInputs,
  clusters: nothing,
  ownRuns: nothing,
  menu: nothing,
  lastRun: cluster,
  workloads: cluster,
  machines: cluster,
  addons: cluster,
} satisfies Record<keyof TopicValues, z.ZodType>;

export interface TopicValues extends ModelTopicValues, DesktopTopicValues, LogTopicValues {
  clusters: ClusterSummary[];
  /** For each cluster, the latest run that this app started. Only these can be cancelled from the window. */
  ownRuns: RunSnapshot[];
  menu: MenuCommand;
  /** From disk, whoever started it. */
  lastRun: { run: RunSnapshot | undefined };
  workloads: Workloads;
  machines: MachineList;
  addons: AddonList;
}

export interface AppInfo {
  version: string;
  platforms: PlatformInfo[];
}

export type CallName = keyof CallOutputs;
export type CallInput<Name extends CallName> = z.infer<(typeof callInputs)[Name]>;
export type TopicName = keyof TopicValues;
export type TopicInput<Name extends TopicName> = z.infer<(typeof topicInputs)[Name]>;

/** Electron drops an error's fields in transit, so failures cross as data. */
export type Result<Value> = { ok: true; value: Value } | { ok: false; failure: Failure };

/** All that the preload script gives the page, as `window.slipway`. */
export interface Bridge {
  call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<Result<CallOutputs[Name]>>;
  /** Returns the function that ends the subscription. The values of `JSON_TOPICS` come as text. */
  subscribe<Name extends TopicName>(
    name: Name,
    input: TopicInput<Name>,
    listener: (result: Result<TopicValues[Name] | string>) => void,
  ): () => void;
  /** Tells the main process that the user dropped this, and gives its path. Empty if it is not on disk. */
  drop(file: object): string;
}
