// The capabilities of a stored cluster's platform, and the refusals for one that it lacks.
import { existsSync } from 'node:fs';
import { InputError } from '../../../shared/common/errors.ts';
import { findPlatform, platformNamed } from '../platforms/index.ts';
import type { Host } from '../platforms/platform.ts';
import type { ClusterRecord, ClusterStore } from './store.ts';

export function hostOf(store: ClusterStore, { answers }: ClusterRecord): Host {
  const { host, info } = platformNamed(answers.platform);
  if (host) return host(store.folder, store.name);
  throw new InputError(
    'not-local',
    `"${store.name}" runs on ${info.title}, and that is only for a cluster on this machine.`,
    {
      remedy:
        'A cloud cluster runs until it is deleted, and pulls its images from a registry. `slipway cluster scale` makes it smaller.',
    },
  );
}

export function requireCapability(store: ClusterStore, record: ClusterRecord, needed: 'account' | 'machines'): void {
  if (platformNamed(record.answers.platform)[needed]) return;
  throw new InputError(
    'not-cloud',
    `"${store.name}" runs on this machine, and that is only for a cluster in a cloud.`,
    {
      remedy: 'To change a local cluster, delete it and create another.',
    },
  );
}

/** An unknown platform is a provider that was added. With no readable record, `inputs/` shows that there was an account. */
export async function mayBeBilled(store: ClusterStore): Promise<boolean> {
  const record = await store.record().catch(() => undefined);
  if (!record) return existsSync(store.inputs);
  const platform = findPlatform(record.answers.platform);
  return !platform || platform.billing !== undefined;
}
