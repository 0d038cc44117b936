import { wantedIn } from '../../../electron/engine/addons/addon.ts';
import { objectsOf } from '../../../electron/engine/addons/deliver.ts';
import type { Platform } from '../../../electron/engine/platforms/platform.ts';
import type { Answers } from '../../../shared/common/answers.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';

/** The objects of the add-ons that a new cluster with these answers gets. */
export async function deliveredBy(platform: Platform, given: Answers) {
  const answers = withDefaults(given, platform.info);
  const wanted = wantedIn(await platform.addons!(answers), answers);
  const objects: any[] = (await Promise.all(wanted.map((addon) => objectsOf(addon, answers)))).flat();
  return Object.assign(objects, {
    named: (kind: string, name: string) => objects.find((one) => one.kind === kind && one.metadata.name === name),
  });
}
