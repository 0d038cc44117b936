// What a cloud's folder provides. `defineCloud` makes a platform of it.
import type { Answers, FieldProblem, Plan } from '../../../shared/common/answers.ts';
import type { CheckResult } from '../../../shared/common/checks.ts';
import type { Choice, ConnectionResult, FoundAccount } from '../../../shared/common/platforms.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';
import type { ControllerSpec } from '../system/controller-spec.ts';
import type { AccountAccess, Billing, Machines, SystemSetting, Templates } from './platform.ts';

/** Every command loads this part, so it stays light. Each function gets answers with their defaults and secrets. */
export interface Cloud extends Omit<AccountAccess, 'provider'>, Machines, Templates, Billing {
  /** Beyond a missing required answer, an unknown choice and a line break, which are found for it. */
  problems: (answers: Answers) => FieldProblem[];
}

/** A part of a cloud that disks are in. */
export interface DiskHolder {
  /** Such as `the resource group demo`. */
  title: string;
  holds: (diskId: string) => boolean;
}

/** Addresses that the pod and Service networks must leave alone. */
export interface SiteRange {
  /** Such as `vCenter’s address`. */
  what: string;
  /** An IPv4 range, an address or a host name. */
  at: string;
}

/** The Cluster API side. */
export interface Provider {
  /** Core and the kubeadm pair are put before these. */
  controllers: (setting: SystemSetting) => Promise<ControllerSpec[]>;
  /** Secrets and identities, and their namespaces. Applied at every run, so that changed credentials take effect. */
  credentials: (answers: Answers) => Promise<Manifest[]>;
  /** The default template, without `credentials`. */
  template: (answers: Answers) => Promise<Manifest[]>;
  /** A resource whose count is 0 is not shown. */
  plan: (answers: Answers) => Plan;
  /** What upstream's templates and components files expect that is worked out from the answers: `BASE64_API_KEY`. */
  derivedVariables: (answers: Answers) => Promise<Record<string, string>>;
  /** Every key that `derivedVariables` may give, so that a template's form does not ask for them. */
  derivedNames?: readonly string[];
  /** Brings what the system already holds into line with the account, at the start of each later run. */
  refresh?: (kube: Kube, answers: Answers, signal: AbortSignal) => Promise<void>;
  /** Fields of the default template's machines that an upgrade takes from the cluster, which may predate their defaults. */
  keptOnUpgrade?: readonly string[];
  /** How a manager that a move installs signs in, where `derivedVariables` will not do. Throws if it could not last. */
  movedSignIn?: (
    answers: Answers,
    toSelf: boolean,
  ) => Promise<{ variables: Record<string, string>; nodeSelector?: Record<string, string> }>;
  /** For a backup: the answers to change so that they sign in without this machine's files. An empty one is taken away. */
  portable?: (answers: Answers) => Promise<Record<string, string>>;
}

/** Whose resources a sign-in sees. */
export interface Owner {
  /** What the cloud calls it, such as `AWS account`. */
  noun: string;
  id: string;
  /** Who signed in, in words. */
  holder: string;
}

/** The calls that Slipway itself makes to the cloud. Each throws a SlipwayError that holds the cloud's own words. */
export interface Account {
  /** Reads files and variables, and calls nothing. */
  find: (environment: NodeJS.ProcessEnv) => Promise<FoundAccount[]>;
  /** One cheap call. It needs only the `account` section's answers. */
  test: (answers: Answers, signal: AbortSignal) => Promise<ConnectionResult>;
  /** Needed where the credentials alone decide whose resources the provider sees: its objects name no account. */
  owner?: (answers: Answers, signal: AbortSignal) => Promise<Owner>;
  /** The choices for a `pick` question. */
  list?: (variable: string, answers: Answers, signal: AbortSignal) => Promise<Choice[]>;
  /** Whether the account holds a cluster of this name where `objects` would be built. Throws if it cannot look. */
  checkName?: (
    answers: Answers,
    objects: Manifest[],
    signal: AbortSignal,
  ) => Promise<Omit<CheckResult, 'id' | 'title'>>;
  /** What only the account can add to the cloud's `site`, such as the ranges of a network that is already there. */
  site?: (answers: Answers, signal: AbortSignal) => Promise<SiteRange[]>;
  /** Whether what the provider assumes is there. It changes nothing, and runs only after `test` has passed. */
  checks?: (answers: Answers, signal: AbortSignal) => Promise<CheckResult[]>;
  /** Carries out the `repair` of the check with this id. */
  repair?: (checkId: string, answers: Answers, signal: AbortSignal) => Promise<void>;
}
