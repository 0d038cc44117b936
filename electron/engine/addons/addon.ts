// An add-on is a record. `deliver.ts` and `remove.ts` do the same with every one, on every platform.
import type { Answers } from '../../../shared/common/answers.ts';
import { suggestion } from '../../../shared/common/suggestion.ts';
import type { KubeObject, Manifest } from '../../../shared/node/kube/objects.ts';
import type { StepContext } from '../runs/run.ts';
import type { Role } from '../templates/brought.ts';

/** An OCI archive on this computer. */
export interface AddonImage {
  /** As the add-on's pods name it. */
  names: string[];
  archive: string;
  sha256: string;
}

/** Each function gets the cluster's answers, with their defaults. Only `objects` may read a secret among them. */
export interface Addon {
  /** As the user types it, such as `metrics`. */
  name: string;
  /** Upstream's name for it, such as `metrics-server`. */
  title: string;
  /** One sentence that says what it gives a cluster. */
  summary: string;
  /** Why a cluster cannot live without it, as a sentence. Such an add-on is never removed. */
  essential?: string;
  /** What a user's template may bring in its place. */
  role?: Role;
  /** Whether a cluster with these answers is offered it. By default every cluster of its platform is. */
  suits?: (answers: Answers) => boolean;
  /** The variables that `objects` cannot do without, which the user's own template may not ask for. */
  needs?: readonly string[];
  /** Its own pin for `answers.kubernetesVersion`. */
  version: (answers: Answers) => string;
  /** What it takes from the answers, to be shown: `{ 'pod range': '10.244.0.0/16' }`. */
  settings?: (answers: Answers) => Record<string, string>;
  /** It is ready once its Deployments, DaemonSets, StatefulSets and APIServices are. This builds no image. */
  objects: (answers: Answers) => Promise<Manifest[]>;
  /** The images that no registry has, for nodes of one CPU (`amd64`, `arm64`). They are made when first needed. */
  images?: (cpu: string, context: Pick<StepContext, 'signal' | 'waitingFor'>) => Promise<AddonImage[]>;
  /** Earlier releases delivered it by ClusterResourceSet. This workload shows such a copy, and that image its version. */
  inherited?: { workload: KubeObject; image: string };
}

/** The add-ons that work on a platform, in the order of delivery. */
export interface AddonOffer {
  /** A new cluster comes with these. */
  defaults: Addon[];
  /** These come when the answers or `addon add` name them. */
  optional: Addon[];
}

export const NO_ADDONS: AddonOffer = { defaults: [], optional: [] };

export const allIn = ({ defaults, optional }: AddonOffer): Addon[] => [...defaults, ...optional];

/** What a new cluster gets. */
export function wantedIn({ defaults, optional }: AddonOffer, { addons = [] }: Answers): Addon[] {
  return [...defaults, ...optional.filter((addon) => addons.some(({ name }) => name === addon.name))];
}

/** `Calico v3.31.4 (encapsulation vxlan)` */
export function describeAddon(addon: Addon, answers: Answers): string {
  const settings = Object.entries(addon.settings?.(answers) ?? {}).map((pair) => pair.join(' '));
  return `${addon.title} ${addon.version(answers)}${settings.length > 0 ? ` (${settings.join(', ')})` : ''}`;
}

export function noSuchAddon(name: string, offered: readonly Addon[]): string {
  const names = offered.map((addon) => addon.name);
  const hint = suggestion(name, names) || (names.length > 0 ? ` It can have: ${names.join(', ')}.` : ' It takes none.');
  return `There is no add-on ${JSON.stringify(name)} for this cluster.${hint}`;
}
