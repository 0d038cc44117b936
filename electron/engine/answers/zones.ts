// The zones of a new cluster's workers. Those that Slipway chooses become answers, so they are recorded.
import type { Answers } from '../../../shared/common/answers.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';
import { canSpread, resolvedPools } from '../../../shared/common/pools.ts';
import { platformNamed } from '../platforms/index.ts';
import { callAccount } from './account.ts';

const LIMIT_S = 60;
const DEFAULT_ZONES = 3;

/** Spreads each pool that names no zone. Throws if the account does not say which it has. */
export async function withZones(answers: Answers, signal: AbortSignal): Promise<Answers> {
  const { info, account } = platformNamed(answers.platform);
  if (answers.template || !info.honours?.pool?.zones || !(await account?.api())?.zones) return answers;
  const chosen: string[][] = [];
  for (const pool of resolvedPools(withDefaults(answers, info), info.honours)) {
    const isOpen = pool.zones.length === 0 && canSpread(answers.name, pool.name);
    const found =
      isOpen &&
      (await callAccount(answers, signal, LIMIT_S, async (api, whole, limit) => api.zones?.(whole, pool, limit)));
    chosen.push(found ? found.slice(0, DEFAULT_ZONES) : []);
  }
  const zonesAt = (index: number): Pick<Answers, 'zones'> => (chosen[index]?.length ? { zones: chosen[index] } : {});
  if (!answers.pools) return { ...answers, ...zonesAt(0) };
  return { ...answers, pools: answers.pools.map((pool, index) => ({ ...pool, ...zonesAt(index) })) };
}
