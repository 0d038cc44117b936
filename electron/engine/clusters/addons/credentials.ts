// A cloud controller or a storage driver signs in with its own copy of the account's credentials, in a Secret.
import { existsSync } from 'node:fs';
import type { Answers } from '../../../../shared/common/answers.ts';
import { messageOf } from '../../../../shared/common/errors.ts';
import { SECRET } from '../../../../shared/node/kube/objects.ts';
import type { Addon } from '../../addons/addon.ts';
import { deliver } from '../../addons/deliver.ts';
import { redactor } from '../../answers/redact.ts';
import { limitSignal } from '../../runs/endings.ts';
import type { ClusterStore } from '../store.ts';
import { ClusterAddons } from './delivery.ts';

const LIMIT_MS = 30_000;

/** Delivers those add-ons again, which restarts their pods. A cluster that is down only gets a note. */
export async function renewAddonCredentials(
  store: ClusterStore,
  answers: Answers,
): Promise<{ addons: string[]; notes: string[] }> {
  const result = { addons: [] as string[], notes: [] as string[] };
  // Without one, nothing has been delivered yet.
  if (!existsSync(store.kubeconfig)) return result;
  const addons = await ClusterAddons.of(store, answers);
  let stale: Addon[] = [];
  for (const addon of addons.offered)
    if ((await addon.objects(addons.answers)).some(({ kind }) => kind === SECRET.kind)) stale.push(addon);
  if (stale.length === 0) return result;
  try {
    const [kube, signal] = [await addons.connect(), limitSignal(LIMIT_MS, 'the cluster to answer')];
    stale = await addons.updatable(kube, { signal, note: (text) => result.notes.push(text) }, stale);
    for (const addon of stale) {
      await deliver(kube, addon, addons.answers, signal);
      result.addons.push(addon.name);
    }
  } catch (error) {
    const left = stale.map(({ name }) => name).filter((name) => !result.addons.includes(name));
    const why = (await redactor(answers))(messageOf(error));
    result.notes.push(
      `The cluster's own copy may still hold the old credentials (${left.join(', ')}). ${why}\nOnce that is put right, give the same credentials again.`,
    );
  }
  return result;
}
