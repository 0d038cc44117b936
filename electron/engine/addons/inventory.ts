// What a cluster holds of each add-on. It is kept in the cluster, so it stays true after a move or a restore.
import * as z from 'zod/mini';
import { SlipwayError } from '../../../shared/common/errors.ts';
import { parseJson } from '../../../shared/common/json.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { CONFIG_MAP, type DataObject, type KubeObject, reference } from '../../../shared/node/kube/objects.ts';

/** On every object of an add-on, and on its pods. The value is the add-on's name. */
export const ADDON_LABEL = 'slipway.io/addon';
const INVENTORY_LABEL = 'slipway.io/addon-inventory';
const NAMESPACE = 'kube-system';
const FORMAT = 1;
const KEY = 'inventory.json';

export const INVENTORIES = { ...CONFIG_MAP, namespace: NAMESPACE, labelSelector: INVENTORY_LABEL };

const Inventory = z.object({
  /** The last that was delivered whole. */
  version: z.optional(z.string()),
  /** Why it is never removed, for a Slipway that does not know the add-on. */
  essential: z.optional(z.string()),
  /** What was begun and has not ended. */
  unfinished: z.optional(z.enum(['delivery', 'removal'])),
  objects: z.array(
    z.object({
      apiVersion: z.string(),
      kind: z.string(),
      metadata: z.object({ name: z.string(), namespace: z.optional(z.string()) }),
    }),
  ),
});
export type Inventory = z.infer<typeof Inventory>;

const inventoryOf = (addon: string): KubeObject => reference(CONFIG_MAP, `slipway-addon-${addon}`, NAMESPACE);

/** The add-on whose inventory this is, if it is one. */
export const addonListedIn = ({ metadata }: KubeObject): string | undefined => metadata.labels?.[INVENTORY_LABEL];

export function parseInventory({ metadata, data }: DataObject): Inventory {
  const stored = parseJson(data?.[KEY] ?? '') as { format?: unknown } | null | undefined;
  const where = `The ConfigMap ${NAMESPACE}/${metadata.name}`;
  if (typeof stored?.format === 'number' && stored.format > FORMAT) {
    throw new SlipwayError('state-too-new', `${where} was written by a newer Slipway.`, { remedy: 'Update Slipway.' });
  }
  const parsed = Inventory.safeParse(stored);
  if (parsed.success) return parsed.data;
  throw new SlipwayError('record-damaged', `${where} is not an add-on's inventory.`, {
    remedy: 'Delete that ConfigMap with kubectl, and add the add-on again.',
  });
}

export async function readInventory(kube: Kube, addon: string, signal: AbortSignal): Promise<Inventory | undefined> {
  const stored = await kube.find<DataObject>(inventoryOf(addon), signal);
  return stored && parseInventory(stored);
}

export async function writeInventory(
  kube: Kube,
  addon: string,
  inventory: Inventory,
  signal: AbortSignal,
): Promise<void> {
  const { metadata, ...kind } = inventoryOf(addon);
  const objects = inventory.objects.map((one) => reference(one, one.metadata.name, one.metadata.namespace));
  const data = { [KEY]: JSON.stringify({ format: FORMAT, ...inventory, objects }) };
  await kube.apply({ ...kind, metadata: { ...metadata, labels: { [INVENTORY_LABEL]: addon } }, data }, signal);
}

export function deleteInventory(kube: Kube, addon: string, signal: AbortSignal): Promise<void> {
  return kube.delete(inventoryOf(addon), signal);
}
