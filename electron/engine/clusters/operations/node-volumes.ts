// A volume on a node's own disk goes with its machine, so scaling down and upgrading look for those first.
import {
  type ClusterVolume,
  listed,
  type VolumeChoice,
  describeVolume,
} from '../../../../shared/common/cluster-contents.ts';
import { MACHINE_POOL } from '../../../../shared/node/kube/cluster-api.ts';
import { isTrue, type KubeObject, NODE, reference } from '../../../../shared/node/kube/objects.ts';
import { mayLieOn, type Volume, volumeSummary } from '../../../../shared/node/kube/volumes.ts';
import type { StepContext } from '../../runs/run.ts';
import { storageRefusal } from './delete/deletion.ts';
import { releaseHost } from '../machines/departure.ts';
import { observeCluster } from '../machines/managed.ts';
import type { ClusterSession } from '../session/session.ts';
import type { ClusterStore } from '../store.ts';
import { isKind, type CapiObject } from '../view/view.ts';

/** Cluster API removes a Machine with this annotation before any other. */
const DELETE_FIRST = 'cluster.x-k8s.io/delete-machine';

/** The user's choice, or on a resume, the uids of the volumes that the choice covered. */
export type Consent = VolumeChoice | readonly string[] | undefined;

const isMarked = ({ metadata }: CapiObject): boolean => metadata.annotations?.[DELETE_FIRST] !== undefined;

export class NodeVolumes {
  readonly #session: ClusterSession;
  readonly #volumes: Volume[];
  readonly #nodes: KubeObject[];

  static async of(session: ClusterSession): Promise<NodeVolumes> {
    const kube = await session.connect();
    const { volumes, nodes } = await session.management.retryTransient('the cluster to list its volumes', (signal) =>
      observeCluster(kube, signal),
    );
    return new NodeVolumes(session, volumes, nodes);
  }

  constructor(session: ClusterSession, volumes: Volume[], nodes: KubeObject[]) {
    this.#session = session;
    this.#volumes = volumes;
    this.#nodes = nodes;
  }

  /** Of machines, and of MachinePools, which need have no Machines. */
  on(parts: readonly CapiObject[]): Volume[] {
    const names = new Set(
      parts.flatMap(({ status }) => status?.nodeRefs ?? status?.nodeRef ?? []).map(({ name }) => name),
    );
    // A cloud controller deletes the Node of a machine that is switched off, whose disks are still there.
    const nodes = [...names].map(
      (name) => this.#nodes.find(({ metadata }) => metadata.name === name) ?? reference(NODE, name),
    );
    return this.#volumes.filter((volume) => nodes.some((node) => mayLieOn(volume, node)));
  }

  /** What must go for `group` to shrink to `replicas`, sparing volumes where it can. Empty if Cluster API may choose. */
  leaving(group: CapiObject, replicas: number): CapiObject[] {
    // The cloud chooses among a MachinePool's machines.
    if (isKind(group, MACHINE_POOL)) return [group];
    const machines = this.#session.management.view.machinesOf(group).filter((one) => !one.metadata.deletionTimestamp);
    const mustChoose = this.#session.platform.machines?.fleet !== undefined || this.on(machines).length > 0;
    if (!mustChoose || machines.length <= replicas) return [];
    const cost = new Map(machines.map((one) => [one, this.on([one]).length * 2 + Number(this.#isReady(one))]));
    const others = machines.filter((one) => !isMarked(one)).toSorted((a, b) => (cost.get(a) ?? 0) - (cost.get(b) ?? 0));
    return [...machines.filter(isMarked), ...others.slice(0, Math.max(others.length - replicas, 0))];
  }

  async mark(leaving: readonly CapiObject[]): Promise<void> {
    for (const machine of leaving.filter((one) => !isKind(one, MACHINE_POOL))) {
      await releaseHost(this.#session, machine, this.on([machine]).length > 0);
      await this.#session.management.change(machine, { metadata: { annotations: { [DELETE_FIRST]: 'yes' } } });
    }
  }

  /** By its Node, since the Machine's own conditions may date from the last run. */
  #isReady({ status }: CapiObject): boolean {
    return isTrue(
      this.#nodes.find(({ metadata }) => metadata.name === status?.nodeRef?.name),
      'Ready',
    );
  }

  /** The volumes on `leaving`. It refuses unless `consent` covers them. */
  destroyedWith(leaving: readonly CapiObject[], consent: Consent, command: string): ClusterVolume[] {
    const volumes = this.on(leaving).map(volumeSummary);
    requireConsent(volumes, consent, command);
    return volumes;
  }
}

/** `command` is the one that takes --destroy-storage. */
export function requireConsent(volumes: readonly ClusterVolume[], consent: Consent, command: string): void {
  const uncovered = volumes.filter(
    ({ uid }) => consent !== 'destroy' && !(Array.isArray(consent) && consent.includes(uid)),
  );
  if (uncovered.length > 0) {
    throw storageRefusal(
      consent === 'keep' ? 'cannot-keep' : 'storage-choice-needed',
      listed('These volumes lie on machines that would go, and cannot outlive them:', uncovered.map(describeVolume)),
      `Copy their data elsewhere. Then delete them, or run \`slipway cluster ${command}\` with --destroy-storage.`,
    );
  }
}

/** Notes each volume, and returns their uids for the record. */
export function announced(volumes: readonly ClusterVolume[], { note }: StepContext): string[] {
  for (const volume of volumes) note(`Destroying the volume ${describeVolume(volume)} with its machine.`);
  return volumes.map(({ uid }) => uid);
}

/** For the record of a run that may be carrying on from another, whose machines have gone while their volumes remain. */
export async function withEarlier(store: ClusterStore, destroys: readonly string[] = []): Promise<string[]> {
  const { phase, destroys: earlier = [] } = await store.record();
  return [...new Set([...(phase === 'created' ? [] : earlier), ...destroys])];
}
