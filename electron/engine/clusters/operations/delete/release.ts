// Only the cluster's own controllers can remove its load balancers and disks, so that comes before its machines go.
import {
  type ClusterContents,
  listed,
  describeResource,
  describeVolume,
} from '../../../../../shared/common/cluster-contents.ts';
import { InputError, SlipwayError } from '../../../../../shared/common/errors.ts';
import { hasStatus, type Kube } from '../../../../../shared/node/kube/client.ts';
import { retryTransient } from '../../../../../shared/node/kube/retry.ts';
import { isOnNodes, PROVISIONED_BY, type Volume } from '../../../../../shared/node/kube/volumes.ts';
import { pause } from '../../../../../shared/node/async/wait.ts';
import type { ClusterSession } from '../../session/session.ts';
import { diskRules } from './preview.ts';
import type { Step, StepContext } from '../../../runs/run.ts';
import { connectToOwn, type Inventory, lookInto, takeInventory } from '../../inventory.ts';
import type { ClusterRecord, ClusterStore } from '../../store.ts';
import { type Deletion, type DiskRules, leftoversOf, refuseUncovered, saveDeletion } from './deletion.ts';
import { freeze, thaw } from './freeze.ts';
import { VolumeRelease } from './release-volumes.ts';

const PASS_MS = 1000;
/** Kubernetes takes 6 minutes to give up on a dead node's disks. */
const LONGEST_RELEASE_MS = 600_000;
/** These apply only to a cluster that answered when the delete began. */
const LIST_RETRIES = 3;

/** Does what can be done now. Returns what it then waits for, or nothing when it is done. */
type Pass = (inventory: Inventory, signal: AbortSignal) => Promise<string | undefined>;

function someOf(names: readonly string[]): string {
  return names.length > 3 ? `${names.slice(0, 3).join(', ')} and ${names.length - 3} more` : names.join(', ');
}

interface Release {
  context: StepContext;
  store: ClusterStore;
  rules: DiskRules;
  deletion: Deletion;
  /** For each wait. */
  limitMs: number;
}

/** Keeps `deletion` and its file up to date as it goes. */
export function releaseStep(
  session: ClusterSession,
  record: ClusterRecord,
  deletion: Deletion,
  timeoutMs: number,
): Step {
  const { store } = session;
  const limitMs = Math.min(Math.ceil(timeoutMs / 4), LONGEST_RELEASE_MS);
  async function run(context: StepContext): Promise<void> {
    const { management } = session;
    const rules = await management.retryTransient('the provider’s objects', (signal) =>
      diskRules(record, management.client, signal),
    );
    const release = { context, store, rules, deletion, limitMs };
    const contents = await check(release).catch(async (error: unknown) => {
      // Nothing has been deleted, so the cluster stays of use.
      if (error instanceof InputError) await store.update({ phase: record.phase });
      throw error;
    });
    const { unchecked, loadBalancers, volumes } = contents;
    await save(release, { unchecked });
    if (unchecked) return context.note(unchecked);
    await save(release, { left: leftoversOf(contents, deletion.storage) });
    if (loadBalancers.length + volumes.length > 0) await empty(release, contents);
    await save(release, { isReleased: true });
  }
  return { id: 'release', title: `Release its ${deletion.hostFolder ? '' : 'load balancers and '}volumes`, run };
}

/** Decides again from the live state, and changes nothing. */
async function check(release: Release): Promise<ClusterContents> {
  const { signal, waitingFor } = release.context;
  waitingFor('the cluster to list them');
  const look = (): Promise<ClusterContents> => lookInto(release.store, release.rules, signal);
  let contents = await look();
  for (let more = release.deletion.unchecked ? 0 : LIST_RETRIES; contents.unchecked && more > 0; more--)
    contents = await pause(PASS_MS, signal).then(look);
  requireCovered(release, contents);
  return contents;
}

async function empty(release: Release, { loadBalancers, volumes }: ClusterContents): Promise<void> {
  const { note, signal } = release.context;
  const kube = await connectToOwn(release.store);
  try {
    await repeat(release, kube, (_, until) => freeze(kube, until).then(() => undefined));
    for (const one of loadBalancers) note(`Removing the load balancer of ${describeResource(one)}.`);
    await repeat(release, kube, (inventory, until) => removeLoadBalancers(kube, inventory, until));
    for (const volume of volumes) {
      const isKept = release.deletion.storage === 'keep' || (volume.isStatic && !volume.goesWith);
      note(`${isKept ? 'Keeping' : 'Destroying'} the volume ${describeVolume(volume)}.`);
    }
    await releaseVolumes(release, kube, volumes.length > 0);
  } catch (error) {
    // The user may now want to run pods on the volumes, to copy their data.
    if (!signal.aborted) await thaw(kube, AbortSignal.timeout(10_000)).catch(() => undefined);
    throw error;
  }
}

async function removeLoadBalancers(kube: Kube, inventory: Inventory, signal: AbortSignal): Promise<string | undefined> {
  for (const service of inventory.loadBalancers)
    if (!service.metadata.deletionTimestamp) await kube.delete(service, signal, { uid: service.metadata.uid });
  const names = inventory.contents.loadBalancers.map(({ name }) => name);
  return names.length > 0 ? `the cloud controller to remove the load balancer of ${someOf(names)}` : undefined;
}

async function releaseVolumes(release: Release, kube: Kube, hasVolumes: boolean): Promise<void> {
  const volumeRelease = new VolumeRelease(kube);
  const isToDestroy = ({ metadata }: Volume): boolean =>
    release.deletion.storage === 'destroy' && metadata.annotations?.[PROVISIONED_BY] !== undefined;
  let held: string[] | undefined = hasVolumes ? undefined : [];
  await repeat(release, kube, async ({ volumes, contents }, signal) => {
    const named = (some: Volume[]): string[] =>
      contents.volumes.filter(({ uid }) => some.some(({ metadata }) => metadata.uid === uid)).map(describeVolume);
    const disks = volumes.filter((volume) => !isOnNodes(volume));
    const toDestroy = disks.filter(isToDestroy);
    const toKeep = disks.filter((disk) => !isToDestroy(disk));
    held = named(await volumeRelease.pass(toKeep, toDestroy, signal));
    if (held.length > 0) return `${someOf(held)} to be detached`;
    return toDestroy.length > 0 ? `the driver to destroy ${someOf(named(toDestroy))}` : undefined;
  });
  if (held?.length === 0 || release.rules.sparesAttachedDisks) return;
  const lines = held ? listed('These volumes are still attached, and could go with their machines:', held) : [];
  throw new SlipwayError(
    'still-attached',
    lines.join('\n') || 'The cluster stopped answering before its disks were detached.',
    {
      remedy:
        'No machine was deleted. Repair the CSI driver, or detach the disks in the cloud’s console and remove their VolumeAttachments’ finalizers. Then resume.',
    },
  );
}

/** Gives up at the limit, since a broken controller must not keep the machines running. `left` then says what stays. */
async function repeat(release: Release, kube: Kube, pass: Pass): Promise<void> {
  const limit = AbortSignal.timeout(release.limitMs);
  const signal = AbortSignal.any([release.context.signal, limit]);
  const once = async (): Promise<string | undefined> => {
    const inventory = await takeInventory(kube, release.rules, signal);
    requireCovered(release, inventory.contents);
    await save(release, { left: leftoversOf(inventory.contents, release.deletion.storage) });
    return pass(inventory, signal).catch((error: unknown) =>
      hasStatus(error, 404, 409) ? 'the cluster to settle' : Promise.reject(error),
    );
  };
  let wait: string | undefined = 'the cluster to answer';
  try {
    while ((wait = await retryTransient(once, signal))) {
      release.context.waitingFor(wait);
      await pause(PASS_MS, signal);
    }
  } catch (error) {
    if (release.context.signal.aborted || !limit.aborted || error instanceof InputError) throw error;
    release.context.note(`Gave up waiting for ${wait}.`);
  }
}

function requireCovered({ store, rules, deletion }: Release, contents: ClusterContents): void {
  const uids = deletion.covered.map(({ uid }) => uid);
  refuseUncovered(store.name, contents, rules, deletion.storage, uids);
}

async function save({ store, deletion }: Release, change: Partial<Deletion>): Promise<void> {
  const before = JSON.stringify(deletion);
  if (JSON.stringify(Object.assign(deletion, change)) !== before) await saveDeletion(store, deletion);
}
