// The user's account on a platform, as Slipway itself calls it.
import type { Answers } from '../../../shared/common/answers.ts';
import type { CheckResult, Finding } from '../../../shared/common/checks.ts';
import type { Choice, ConnectionResult, FoundAccount } from '../../../shared/common/platforms.ts';
import type { ResolvedPool } from '../../../shared/common/pools.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';

/** Addresses that the pod and Service networks must leave alone. */
export interface SiteRange {
  /** Such as `vCenter’s address`. */
  what: string;
  /** An IPv4 range, an address or a host name. */
  at: string;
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
  checkName?: (answers: Answers, objects: Manifest[], signal: AbortSignal) => Promise<Finding>;
  /** What only the account can add to the cloud's `site`, such as the ranges of a network that is already there. */
  site?: (answers: Answers, signal: AbortSignal) => Promise<SiteRange[]>;
  /** The zones that can hold this pool's machines, best first. A create spreads a pool that names none over the first three. */
  zones?: (answers: Answers, pool: ResolvedPool, signal: AbortSignal) => Promise<string[]>;
  /** For a new cluster of the default template: the variables that the account decides. They are recorded with it. */
  settle?: (answers: Answers, signal: AbortSignal) => Promise<Record<string, string>>;
  /** Whether what the provider assumes is there. It changes nothing. `objects` are those of the user's template. */
  checks?: (answers: Answers, signal: AbortSignal, objects: Manifest[]) => Promise<CheckResult[]>;
  /** Before an upgrade, where `checks` leave the image out: whether the default template's machines would find it. */
  checkImage?: (answers: Answers, signal: AbortSignal) => Promise<Finding | undefined>;
  /**
   * The Kubernetes versions, such as `v1.36.2`, for which the default template's machines would find an image, whatever
   * `answers.kubernetesVersion` is. If the answers name an image, the version that it holds. Empty if that is not known.
   */
  imageVersions?: (answers: Answers, signal: AbortSignal) => Promise<string[]>;
  /** After a delete of the default template: frees the API server's `address`, where the provider may have left it. */
  releaseEndpoint?: (answers: Answers, address: string, signal: AbortSignal) => Promise<void>;
  /** Carries out the `repair` of the check with this id. */
  repair?: (checkId: string, answers: Answers, signal: AbortSignal) => Promise<void>;
}
