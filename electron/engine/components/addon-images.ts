// The images of the add-ons that Slipway builds. Each is the one file of a component.
import { componentFile, componentFolder } from './index.ts';
import { installMissing } from './install/missing.ts';
import type { PayloadImages } from './node-made.ts';
import { nodeProblem } from './node-payload.ts';
import { ADDON_ARCHIVE, type AddonComponent, addonImageName } from './pins.ts';
import { recordedHash } from './receipt.ts';

/** Builds the image if the cache lacks it. */
export async function addonImage(
  name: AddonComponent,
  cpu: string,
  context: Parameters<typeof installMissing>[1],
): Promise<PayloadImages> {
  const problem = nodeProblem({ cpu });
  if (problem) throw problem;
  await installMissing([name], context);
  return {
    names: [addonImageName(name)],
    archive: await componentFile(name, ADDON_ARCHIVE, context.signal),
    sha256: (await recordedHash(componentFolder(name), ADDON_ARCHIVE)) ?? '',
  };
}
