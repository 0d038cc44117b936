// The capabilities of a stored cluster's platform, and the refusals for one that it lacks.
import { existsSync } from 'node:fs';
import { InputError } from '../../../shared/common/errors.ts';
import { findPlatform, platformNamed } from '../platforms/index.ts';
import type { NodeImages } from '../platforms/node-images.ts';
import type { Host } from '../platforms/platform.ts';
import { clusterId, type ClusterRecord, type ClusterStore } from './store.ts';

export function hostOf(store: ClusterStore, { answers }: ClusterRecord): Host {
  const { host, info } = platformNamed(answers.platform);
  if (host) return host(store.folder, store.name);
  throw new InputError(
    'not-local',
    `That is only for a cluster on this computer, and "${store.name}" is on the ${info.id} platform.`,
    {
      remedy: 'Its machines run until it is deleted. `slipway cluster scale` makes it smaller.',
    },
  );
}

export function nodeImagesOf(store: ClusterStore, record: ClusterRecord): Promise<NodeImages> {
  const { answers } = record;
  const { images, info } = platformNamed(answers.platform);
  if (images) return images({ folder: store.folder, id: clusterId(record), answers });
  const message = `That is only for a cluster on this computer or your servers, and "${store.name}" is on the ${info.id} platform.`;
  throw new InputError('not-local', message, { remedy: 'Push the image to a registry that its nodes can reach.' });
}

/** A control plane of Machines is a node too. */
export function hasNodes({ answers }: ClusterRecord): boolean {
  return answers.workers > 0 || platformNamed(answers.platform).machines !== undefined;
}

const LACKING = {
  account: { what: 'that signs in to a cloud', remedy: 'It needs no credentials, so Slipway keeps none for it.' },
  machines: {
    what: 'on your servers or in a cloud',
    remedy: 'To change a local cluster, delete it and create another.',
  },
};

export function requireCapability(store: ClusterStore, record: ClusterRecord, needed: keyof typeof LACKING): void {
  const platform = platformNamed(record.answers.platform);
  if (platform[needed]) return;
  const { what, remedy } = LACKING[needed];
  const message = `That is only for a cluster ${what}, and "${store.name}" is on the ${platform.info.id} platform.`;
  throw new InputError('not-cloud', message, { remedy });
}

/** For an operation that would make another control plane. */
export function refuseFixedControlPlane({ answers }: ClusterRecord): void {
  const obstacle = platformNamed(answers.platform).machines?.whyControlPlaneIsFixed?.(answers);
  if (obstacle) throw new InputError('unsupported', obstacle.message, { remedy: obstacle.remedy });
}

/** An unknown platform is a provider that was added. With no readable record, `inputs/` shows that there was an account. */
export async function mayBeBilled(store: ClusterStore): Promise<boolean> {
  const record = await store.record().catch(() => undefined);
  if (!record) return existsSync(store.inputs);
  const platform = findPlatform(record.answers.platform);
  return !platform || platform.billing !== undefined;
}
