import { CPU } from '../../../../shared/node/os/index.ts';
import type { Addon, AddonImage } from '../../addons/addon.ts';
import { platformNamed } from '../../platforms/index.ts';
import { nodeImagesOf } from '../capabilities.ts';
import { takeTurn } from '../load-images.ts';
import type { ClusterAddons, Progress } from './delivery.ts';

/** Gives the nodes those of the add-ons' images that no registry has. */
export async function sendImages(
  { store, answers }: ClusterAddons,
  addons: readonly Addon[],
  context: Progress,
): Promise<void> {
  if (!platformNamed(answers.platform).images) return;
  const archives: AddonImage[] = [];
  for (const addon of addons) archives.push(...((await addon.images?.(CPU.go, context)) ?? []));
  if (archives.length === 0) return;
  const nodes = await nodeImagesOf(store, await store.record());
  await using _turn = await takeTurn(store.name, context);
  await nodes.send(archives, context);
}
