import type { Addon } from '../../addons/addon.ts';
import { platformNamed } from '../../platforms/index.ts';
import type { ClusterAddons, Progress } from './delivery.ts';

/** Gives the nodes those of the add-ons' images that no registry has. */
export async function sendImages(
  { store, answers }: ClusterAddons,
  addons: readonly Addon[],
  context: Progress,
): Promise<void> {
  const host = platformNamed(answers.platform).host?.(store.folder, store.name);
  if (!host) return;
  for (const addon of addons) {
    for (const { archive } of (await addon.images?.(process.arch === 'x64' ? 'amd64' : process.arch, context)) ?? []) {
      context.waitingFor(`the node to take the images of ${addon.name}`);
      await host.loadImage(archive, context.signal);
    }
  }
}
