export const ANSWERS_VERSION = 1;

export const HOST_ROLES = ['control-plane', 'worker'] as const;
export type HostRole = (typeof HOST_ROLES)[number];

/** One of the user's own servers. */
export interface HostAnswer {
  /** Whatever `ssh` takes: `host4`, `admin@10.0.0.5`, `ssh://admin@host1:2222`. */
  address: string;
  /** `placedHosts` says what a host without a role or a pool is for. */
  role?: HostRole;
  pool?: string;
  /** Its Node's name. By default, its own host name. */
  name?: string;
  /** The IPv4 address at which the other hosts reach it. By default, that of its default route. */
  nodeAddress?: string;
}

/** A group of workers that are alike. */
export interface Pool {
  name: string;
  size: number;
  labels?: Record<string, string>;
  /** As kubectl writes them: `dedicated=web:NoSchedule`. */
  taints?: string[];
  machineType?: string;
  diskGiB?: number;
  /** Its workers are spread evenly over these. */
  zones?: string[];
  spot?: boolean;
  /** The platform's own variables for its machines, in place of the cluster's. */
  variables?: Record<string, string>;
}

export const ARGUMENT_KEYS = ['apiServerArgs', 'controllerManagerArgs', 'schedulerArgs', 'kubeletArgs'] as const;
export type ArgumentKey = (typeof ARGUMENT_KEYS)[number];

/** Arguments go by their names without the hyphens in front: `oidc-client-id`. */
export interface KubernetesSettings extends Partial<Record<ArgumentKey, Record<string, string>>> {
  /** For the control plane's programs and every kubelet. */
  featureGates?: Record<string, boolean>;
}

export interface NodeProxy {
  http?: string;
  https?: string;
  /** Beside the cluster's own addresses. */
  noProxy?: string[];
}

/** A JSON merge patch on the generated objects of that kind, or on the one of that name. */
export interface Patch {
  kind: string;
  name?: string;
  patch: Record<string, unknown>;
}

/** Everything needed to create a cluster, with defaults filled in. The wizard saves and loads this. */
export interface Answers {
  version: typeof ANSWERS_VERSION;
  name: string;
  platform: string;
  kubernetesVersion: string;
  controlPlanes: number;
  /** With `pools`, the sum of their sizes. */
  workers: number;
  pools?: Pool[];
  /** For the workers whose pool names none. A create records those that it chose. */
  zones?: string[];
  /** Those beyond the counts are spares. */
  hosts?: HostAnswer[];
  /** Beside those that the platform's clusters come with. */
  addons?: { name: string }[];
  kubernetes?: KubernetesSettings;
  /** By the registry's host, such as `docker.io`. */
  registries?: Record<string, { mirror: string }>;
  proxy?: NodeProxy;
  /** The absolute paths of PEM files whose certificates the nodes trust. */
  authorities?: string[];
  /** For what the cloud bills. */
  tags?: Record<string, string>;
  /** The IPv4 ranges that may reach the API server. By default, all. */
  apiAllowedRanges?: string[];
  patches?: Patch[];
  /** The absolute path of a clusterctl template, in place of the platform's own. */
  template?: string;
  /** An optional variable that was left empty is absent. Secrets are here in memory, and in nothing that is stored. */
  variables: Record<string, string>;
}

export type Shape = Pick<Answers, 'kubernetesVersion' | 'controlPlanes' | 'workers'>;

/** What is wrong with one answer. `field` is a top-level key such as `name`, `variables.POD_CIDR` or `hosts.0.address`. */
export interface FieldProblem {
  field: string;
  message: string;
}

/** The fields that have a message. */
export function problemsIn(found: Record<string, string | false | undefined>): FieldProblem[] {
  return Object.entries(found).flatMap(([field, message]) => (message ? [{ field, message }] : []));
}

/** One kind of thing that a cloud will hold. */
export interface PlannedResource {
  what: string;
  count: number;
  /** Its size, place or name. */
  detail: string;
  billed: boolean;
}

export function billed(what: string, count: number, detail: string): PlannedResource {
  return { what, count, detail, billed: true };
}

export function free(what: string, count: number, detail: string): PlannedResource {
  return { what, count, detail, billed: false };
}

export interface Plan {
  resources: PlannedResource[];
  /** What is delivered to the new cluster, such as `Calico v3.29.1`. */
  addons: string[];
  /** What the cluster lacks to be usable, which the user must add. Whole sentences. */
  mustAdd: string[];
}

/** Where a cluster's secrets are kept between runs. `ask`: nowhere. */
export const SECRET_STORAGES = ['keychain', 'file', 'ask'] as const;
export type SecretStorage = (typeof SECRET_STORAGES)[number];

export interface SecretStorageStatus {
  keychain: boolean;
  /** A sentence that names the keychain, or says why there is none. */
  detail: string;
}

/** What the review page shows. */
export interface Preview {
  /** The Cluster API objects, as YAML. */
  manifests: string;
  /** The shell command that does the same. */
  command: string;
  /** The text of the answers file. */
  answersFile: string;
  /** For a cloud, and for any cluster that gets add-ons. */
  plan?: Plan;
  /** Only for a cloud, whose template may have its own in place of the defaults. */
  shape?: Shape;
}

/** What clusterctl calls our top-level answers. The name is not among them, since it is never read from the environment. */
export const CLUSTERCTL_NAMES = {
  kubernetesVersion: 'KUBERNETES_VERSION',
  controlPlanes: 'CONTROL_PLANE_MACHINE_COUNT',
  workers: 'WORKER_MACHINE_COUNT',
} as const;

/** Leaves room in Kubernetes's 63 characters for the names that are made from it. */
const MAX_NAME_LENGTH = 40;

export function nameProblem(name: string): string | undefined {
  if (name === '') return 'The cluster needs a name.';
  if (name.length > MAX_NAME_LENGTH)
    return `A name has at most ${MAX_NAME_LENGTH} characters; this one has ${name.length}.`;
  const stray = /[^a-z0-9-]/u.exec(name)?.[0];
  if (stray) return `A name holds only lowercase letters, digits and hyphens, so not ${JSON.stringify(stray)}.`;
  return name.startsWith('-') || name.endsWith('-') ? 'A name starts and ends with a letter or a digit.' : undefined;
}
