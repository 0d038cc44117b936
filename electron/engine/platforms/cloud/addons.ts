// The add-ons that a cluster in a cloud is offered.
import type { Answers } from '../../../../shared/common/answers.ts';
import { type Addon, type AddonOffer, allIn } from '../../addons/addon.ts';
import { pulledMetrics } from '../../addons/metrics.ts';
import { type DiskDriver, storageOffer } from './storage.ts';

/** `answers` have their defaults. */
export async function cloudAddons(
  all: readonly Addon[],
  driver: DiskDriver | undefined,
  answers: Answers,
): Promise<AddonOffer> {
  const own = all.filter(({ suits }) => suits?.(answers) ?? true);
  const storage = await storageOffer(driver, answers);
  if (!answers.template)
    return { defaults: [...own, ...storage.defaults], optional: [...storage.optional, pulledMetrics] };
  const named = own.filter((addon) => answers.addons?.some(({ name }) => name === addon.name));
  // What a resource set delivered to such a cluster is its template's, and never ours to adopt.
  const optional = [...named, ...allIn(storage), pulledMetrics].map((addon) => ({ ...addon, inherited: undefined }));
  return { defaults: [], optional };
}
