// Adding and removing one add-on. Both go straight to the cluster, so they need no system and work after a move.
import { InputError } from '../../../../shared/common/errors.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { watchUntil } from '../../../../shared/node/async/wait.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { POD } from '../../../../shared/node/kube/objects.ts';
import { watchKind } from '../../../../shared/node/kube/watch.ts';
import { isPodLive, type Pod } from '../../../../shared/node/kube/workloads.ts';
import { type Addon, noSuchAddon } from '../../addons/addon.ts';
import { claim, objectsOf } from '../../addons/deliver.ts';
import { ADDON_LABEL, type Inventory, readInventory } from '../../addons/inventory.ts';
import { readObserved, statusesOf } from '../../addons/observe.ts';
import { keptNote } from '../../addons/prune.ts';
import { refuseVolumes, remove } from '../../addons/remove.ts';
import { limitSignal } from '../../runs/endings.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step } from '../../runs/run.ts';
import { timeLimitMs } from '../../settings/current.ts';
import { ClusterAddons } from '../addons/delivery.ts';
import { sendImages } from '../addons/images.ts';
import { type ClusterWork, existing, finishedRecord, planOnCluster } from '../plan.ts';
import { ClusterSession } from '../session/session.ts';
import type { ClusterStore } from '../store.ts';

const PLANNING_LIMIT_MS = 30_000;

function planningLimit({ signal }: PlanOptions): AbortSignal {
  return AbortSignal.any([limitSignal(PLANNING_LIMIT_MS, 'the cluster to answer'), ...(signal ? [signal] : [])]);
}

/** An unfinished scale or replacement is no obstacle: it may be waiting for just this add-on. */
async function withoutSecrets(store: ClusterStore): Promise<ClusterAddons> {
  return ClusterAddons.of(store, (await finishedRecord(store, 'scaling', 'replacing')).answers);
}

function offeredAs(name: string, { offered, store }: ClusterAddons): Addon {
  const addon = offered.find((one) => one.name === name);
  if (addon) return addon;
  throw new InputError('no-such-addon', noSuchAddon(name, offered), {
    remedy: `\`slipway addon list --cluster ${store.name}\` shows its add-ons.`,
  });
}

/** For work that reads an add-on's objects, which may hold the account's secrets. */
async function withSecrets(
  store: ClusterStore,
  options: PlanOptions,
  plan: (addons: ClusterAddons) => Promise<Step[]>,
): Promise<ClusterWork> {
  const session = await ClusterSession.open(store, await store.record(), options);
  try {
    return session.work(await plan(await ClusterAddons.of(store, session.answers)));
  } catch (error) {
    await session.work([]).cleanUp?.();
    throw error;
  }
}

/** No machine is made, so a cloud's long limit would only delay the news of a failure. */
const limited = (options: PlanOptions): PlanOptions => ({ ...options, timeoutMs: options.timeoutMs ?? timeLimitMs() });

export async function planAddAddon(request: RequestFor<'add-addon'>, options: PlanOptions): Promise<Plan> {
  const store = await existing(request.name);
  return planOnCluster(store, 'add-addon', limited(options), async () => {
    const addon = offeredAs(request.addon, await withoutSecrets(store));
    return withSecrets(store, options, async (addons) => {
      await claim(
        await addons.connectIfRunning(),
        addon,
        await objectsOf(addon, addons.answers),
        planningLimit(options),
      );
      const images: Step = {
        id: 'images',
        title: 'Send its images to the nodes',
        untimed: true,
        run: (context) => sendImages(addons, [addon], context),
      };
      return [
        ...(addon.images ? [images] : []),
        {
          id: 'deliver',
          title: `Deliver ${addon.title} ${addon.version(addons.answers)}`,
          run: (context) => addons.deliver([addon], context),
        },
        { id: 'ready', title: 'Wait until it is ready', run: (context) => addons.untilReady([addon], context) },
      ];
    });
  });
}

function refuseEssential(name: string, { essential }: Pick<Addon, 'essential'> = {}): void {
  if (!essential) return;
  throw new InputError('addon-essential', `The add-on ${name} cannot be removed. ${essential}`, {
    remedy: 'It goes when the cluster is deleted. Nothing was changed.',
  });
}

async function removalSteps(
  addons: ClusterAddons,
  kube: Kube,
  name: string,
  inventory: Inventory,
  limit: AbortSignal,
): Promise<Step[]> {
  await refuseVolumes(kube, name, inventory.objects, limit);
  const run: Step['run'] = async (context) => {
    const { signal, note, waitingFor } = context;
    const kept = await addons.reaching('its objects to be deleted', context, () =>
      remove(kube, name, inventory, signal),
    );
    if (kept.length > 0) note(keptNote(kept));
    waitingFor('its pods to be stopped');
    const pods = { ...POD, labelSelector: `${ADDON_LABEL}=${name}` };
    await watchUntil<Pod[], boolean>(
      (listener, watching) => watchKind(kube, pods, listener, watching),
      (found) => !found.some(isPodLive),
      signal,
    );
  };
  return [{ id: 'remove', title: `Remove ${name}`, run }];
}

export async function planRemoveAddon(request: RequestFor<'remove-addon'>, options: PlanOptions): Promise<Plan> {
  const { addon: name } = request;
  const store = await existing(request.name);
  return planOnCluster(store, 'remove-addon', limited(options), async () => {
    const addons = await withoutSecrets(store);
    refuseEssential(
      name,
      addons.offered.find((one) => one.name === name),
    );
    const [kube, limit] = [await addons.connectIfRunning(), planningLimit(options)];
    const statuses = statusesOf(addons.offered, addons.answers, await readObserved(kube, limit));
    const status = statuses.find((one) => one.name === name);
    const inventory = status && (await readInventory(kube, name, limit));
    refuseEssential(name, inventory);
    if (inventory) return { steps: await removalSteps(addons, kube, name, inventory, limit) };
    const addon = offeredAs(name, addons);
    if (!status?.inherited) {
      throw new InputError('addon-not-installed', `"${store.name}" does not have the add-on ${name}.`, {
        remedy: `\`slipway addon list --cluster ${store.name}\` shows its add-ons.`,
      });
    }
    // An earlier release kept no inventory, so the record says what the add-on consists of.
    return withSecrets(store, options, async ({ answers }) => {
      const afterPrompt = planningLimit(options);
      const claimed = await claim(kube, addon, await objectsOf(addon, answers), afterPrompt);
      return removalSteps(addons, kube, name, { objects: claimed.map(({ object }) => object) }, afterPrompt);
    });
  });
}
