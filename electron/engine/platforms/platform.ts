import type { Answers, FieldProblem, HostRole, Plan } from '../../../shared/common/answers.ts';
import type { CheckResult, HostKey } from '../../../shared/common/checks.ts';
import type { ClusterVolume } from '../../../shared/common/cluster-contents.ts';
import type { Failure, InputError } from '../../../shared/common/errors.ts';
import type { PlatformInfo } from '../../../shared/common/platforms.ts';
import type { ProcessHealth } from '../../../shared/common/runs.ts';
import type { Addon, AddonOffer } from '../addons/addon.ts';
import type { ComponentName, ManagerName } from '../components/index.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';
import type { StepContext } from '../runs/run.ts';
import type { ControllerSpec } from '../system/controller-spec.ts';
import type { Account, SiteRange } from './account.ts';
import type { NodeImages, StoredCluster } from './node-images.ts';

/** What a system is started for. */
export interface SystemSetting {
  /** The state folder of one cluster, or of one bare system. */
  folder: string;
  purpose: 'build' | 'delete';
  /** With their secrets. A bare system has none. */
  answers?: Answers;
}

/** Where a cluster can be built. Each optional capability is independent of the others. */
export interface Platform {
  info: PlatformInfo;
  /** The variables that are read from the environment when the answers lack them. By default, all that are asked. */
  environmentVariables?: readonly string[];
  /** What is wrong with the answers, beyond what is wrong on every platform. */
  problems: (answers: Answers) => FieldProblem[];
  /** Without a version, it leaves out any that only new machines need. */
  components: (answers: Pick<Answers, 'workers'> & Partial<Pick<Answers, 'kubernetesVersion'>>) => ComponentName[];
  /** Its own checks. `platformChecks` adds those of the account. */
  checks?: (answers: Answers) => Promise<CheckResult[]>;
  /** In the order of applying, with the Cluster last. `id` is the cluster's own, which a preview lacks. */
  manifests: (answers: Answers, id?: string) => Promise<Manifest[]>;
  /** The engine delivers them once the cluster's API server answers. */
  addons?: (answers: Answers) => Promise<AddonOffer>;
  /** Every controller of its system, core included. */
  controllers: (setting: SystemSetting) => Promise<ControllerSpec[]>;
  /** The setting that limits a run on one of its clusters. */
  timeLimit: 'timeout' | 'cloud-timeout';
  account?: AccountAccess;
  /** The cluster runs on this computer, so it can be started and stopped. */
  host?: (folder: string, name: string) => Host;
  /** Its nodes take images directly, with no registry. */
  images?: (cluster: StoredCluster) => Promise<NodeImages>;
  machines?: Machines;
  templates?: Templates;
  billing?: Billing;
  /** Stops and removes whatever its controllers keep in `folder`. */
  sweep?: (folder: string, signal: AbortSignal) => Promise<void>;
}

/** The user signs in. The answers then hold secrets, which are stored apart, redacted, and encrypted in etcd. */
export interface AccountAccess {
  /** Other variables that stand for one of its own, such as `{ GOVC_USERNAME: 'VSPHERE_USERNAME' }`. */
  aliases?: Readonly<Record<string, string>>;
  /** More answers that follow from the `known` ones and the environment, such as the password in GOVC_URL. */
  discover?: (known: Record<string, string>, environment: NodeJS.ProcessEnv) => Promise<Record<string, string>>;
  /** Likewise from the login of the cloud's own command line, which is asked last: any other sign-in comes before it. */
  login?: AccountAccess['discover'];
  /** Why no other manager could sign in as these answers do, if none could. */
  whyUnmovable?: (answers: Answers) => Pick<Failure, 'message' | 'remedy'> | undefined;
  /** The files of the cloud's own tools that each run signs in with. They are not copied, but their secrets are masked. */
  loginFiles?: (answers: Answers) => string[];
  /** Slipway cannot look into it, so the account's checks are left out. */
  isOpaque?: boolean;
  api: () => Promise<Account>;
  provider: () => Promise<
    Pick<Provider, 'afterInfrastructure' | 'credentials' | 'derivedVariables' | 'refresh' | 'movedSignIn' | 'portable'>
  >;
}

/** The nodes are Cluster API Machines, so the cluster can be scaled, upgraded, reconciled, moved and backed up. */
export interface Machines {
  /** The infrastructure provider first, then any companion. */
  managers: readonly ManagerName[];
  /** Its provider calls a machine provisioned only once kubeadm has finished on it. */
  reportsBootstrap?: boolean;
  /** Why the one control plane of a cluster with these answers can be neither replaced nor added to, if it cannot. */
  whyControlPlaneIsFixed?: (answers: Answers) => Pick<Failure, 'message' | 'remedy'> | undefined;
  fleet?: () => Promise<Fleet>;
  inPlace?: () => Promise<InPlace>;
}

/** Upgrades and renewals run kubeadm on each machine's host, and replace no machine. */
export interface InPlace {
  /** Why no host can be given that version, as far as is known without fetching anything. */
  versionProblem: (version: string) => InputError | undefined;
  /** It lasts as long as the run, whose signal ends its calls. */
  hostAt: (
    place: { answers: Answers; owner: string; address: string; role: HostRole },
    context: StepContext,
  ) => NodeHost;
}

/** Its scripts run as root. `what` completes "Could not … on HOST". */
export interface NodeHost {
  title: string;
  /** Gets that version's programs and images for it onto this computer. */
  fetch: (version: string) => Promise<void>;
  /** Puts them on the host, beside those in use. Returns the path of their kubeadm. */
  stage: (version: string) => Promise<string>;
  /** Puts them into use, which restarts kubelet. */
  switchTo: (version: string) => Promise<void>;
  /** Returns its output. After a cut connection, the script is run again. */
  run: (script: string, what: string, input?: string) => Promise<string>;
  /** The script outlives us. A later call with the same `name` follows it, and runs it again only if it has failed. */
  runOnce: (name: string, script: string, what: string) => Promise<void>;
  /** If the control planes hold the cluster's address themselves, leaves it to the others until this is disposed of. */
  leaveEndpoint: () => Promise<AsyncDisposable>;
}

/** The machines run on the user's own hosts, which outlive them and are reached from this workstation alone. */
export interface Fleet {
  /** An annotation for the provider's machine or cluster: cleaning a host also removes `volumesFolder`. */
  destroyStorage: string;
  /** Likewise: a host that does not answer is let go uncleaned. */
  abandonUnreachable: string;
  /** Where the default StorageClass keeps its volumes on a host. */
  volumesFolder: string;
  /** What the user can run on a host that Slipway could not clean. */
  cleanCommand: string;
  /** Why a cluster with these answers can never have a second control plane, if it cannot. */
  whyOneControlPlane: (answers: Answers) => Pick<Failure, 'message' | 'remedy'> | undefined;
  /** The answers may be unfinished, as the wizard's are. */
  check: (answers: Answers, options: HostCheckOptions) => Promise<CheckResult[]>;
  /** Adds the key that a check showed to the user's known_hosts, and no other. */
  approveKey: (answers: Answers, key: Pick<HostKey, 'address' | 'fingerprint'>, signal: AbortSignal) => Promise<void>;
  clean: (
    answers: Answers,
    address: string,
    options: { owner: string; keepStorage: boolean; signal: AbortSignal; log: (line: string) => void },
  ) => Promise<void>;
}

export interface HostCheckOptions {
  /** The addresses to check, by default all. The other hosts are only compared with these, if they answer. */
  only?: readonly string[] | undefined;
  /** The id of the cluster, once it exists. The hosts that it has claimed pass. */
  owner?: string;
  signal?: AbortSignal;
}

/** The manifests come from a clusterctl template, which the user may replace. */
export interface Templates {
  /** The path of the template that an added provider came with. It takes the place of the provider's `template`. */
  file?: () => Promise<string>;
  /** What the answers alone tell of the addresses that the machines have or must reach. */
  site?: (answers: Answers) => SiteRange[];
  provider: () => Promise<Provider>;
}

/** Machines, disks and load balancers cost money until they are deleted, so a delete accounts for each. */
export interface Billing {
  /** Deleting a machine is known to leave the disks that a CSI driver attached to it. */
  sparesAttachedDisks?: boolean;
  /** What the provider deletes with all that is in it. Without `system`, as far as the answers tell. */
  deletedWhole?: (answers: Answers, system: Kube | undefined, signal: AbortSignal) => Promise<DiskHolder[]>;
}

/** A part of a cloud that disks are in. */
export interface DiskHolder {
  /** Such as `the resource group demo`. */
  title: string;
  holds: (diskId: string) => boolean;
}

/** The Cluster API side. */
export interface Provider {
  /** Core and the kubeadm pair are put before these. */
  controllers: (setting: SystemSetting) => Promise<ControllerSpec[]>;
  /** Secrets and identities, and their namespaces. Applied at every run, so that changed credentials take effect. */
  credentials: (answers: Answers) => Promise<Manifest[]>;
  /** The default template, without `credentials`. */
  template: (answers: Answers) => Promise<Manifest[]>;
  /** What a cluster of the default template comes with. */
  addons: Addon[];
  /** A resource whose count is 0 is not shown. Its `addons` are only those that are part of the machines. */
  plan: (answers: Answers) => Plan;
  /** What upstream's templates and components files expect that is worked out from the answers: `BASE64_API_KEY`. */
  derivedVariables: (answers: Answers) => Promise<Record<string, string>>;
  /** Every key that `derivedVariables` may give, so that a template's form does not ask for them. */
  derivedNames?: readonly string[];
  /** Brings what the system already holds into line with the account, before each later run applies `credentials`. */
  refresh?: (kube: Kube, answers: Answers, signal: AbortSignal) => Promise<void>;
  /** In a create of the default template, what needs the infrastructure to exist, such as its public addresses. */
  afterInfrastructure?: (kube: Kube, answers: Answers, signal: AbortSignal) => Promise<void>;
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

export interface HostStatus {
  /** `answering`: the API server serves its administrator. `ready`: the nodes, Services and DNS work too. */
  phase: 'stopped' | 'starting' | 'answering' | 'ready';
  endpoint?: string;
  waitingFor?: string;
  processes: ProcessHealth[];
  /** Why its last start failed. */
  failure?: Failure;
}

/** One cluster's programs on this computer. */
export interface Host {
  /** The folders whose changes change `status`. */
  statusFolders: string[];
  logFile: string;
  /** What it last reported. */
  status: () => Promise<HostStatus>;
  /** Asks its API server now, and waits a few seconds at most. */
  answers: () => Promise<boolean>;
  /** Fixes its shape before the first `launch`, as the provider would from the manifests of these answers. */
  define: (answers: Answers) => Promise<void>;
  /** Sets it going; `status` tells the rest. It ends with this process unless `keep` is called. */
  launch: (signal: AbortSignal) => Promise<void>;
  keep: () => Promise<void>;
  /** Writes the file again if it lacks the cluster's credentials, which `launch` may have renewed. */
  repairKubeconfig: (path: string) => Promise<void>;
  /** Keeps its data, and forgets its last failure. */
  stop: () => Promise<void>;
  /** From its files, so also while it is stopped. */
  volumes: () => Promise<ClusterVolume[]>;
}
