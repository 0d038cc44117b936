// Objects are named after their application, so `web-endpoints` could be an application, or a Service of `web`.
import { InputError } from '../../../../shared/common/errors.ts';
import type { Workload } from '../../../../shared/node/kube/workloads.ts';
import { APPLICATION_LABEL, type ApplicationRecord } from '../../../../shared/common/models/records.ts';
import { storageInstances } from '../../../../shared/common/models/storage.ts';
import { claimNamer, hasClaimPerUnit, plainName } from '../../../../shared/node/juju/claims.ts';
import { describeObject, identityOf, type KubeObject, STATEFUL_SET } from '../../../../shared/node/kube/objects.ts';
import type { Model } from '../open-model.ts';
import { isOldOperator } from '../upgrade/versions.ts';
import { listClaims } from '../volumes/read.ts';
import { layoutOf } from './objects/layouts.ts';

function namesOf(model: Model, record: ApplicationRecord): KubeObject[] {
  const { outline, reserved, trust } = layoutOf(model, record);
  return [...outline, ...reserved, ...trust];
}

/** Also counts objects that an application would make only later, such as once it has a pod spec or is trusted. */
export function refuseSharedNames(model: Model, record: ApplicationRecord, all: readonly ApplicationRecord[]): void {
  const own = new Set(namesOf(model, record).map(identityOf));
  for (const other of all.filter(({ name }) => name !== record.name)) {
    const shared = namesOf(model, other).find((object) => own.has(identityOf(object)));
    if (!shared) continue;
    throw new InputError(
      'name-clash',
      `"${record.name}" and "${other.name}" would both need ${describeObject(shared)}.`,
      {
        remedy: 'Give the application another name.',
      },
    );
  }
}

/** A StatefulSet mounts whichever claim has the name that it derives, without checking who owns that claim. */
export async function refuseOthersClaims(model: Model, record: ApplicationRecord, signal: AbortSignal): Promise<void> {
  const { name, scale } = record;
  const [claims, sets] = await Promise.all([
    listClaims(model, signal),
    model.kube.list<Workload>(STATEFUL_SET, model.name, signal),
  ]);
  const set = sets.items.find(({ metadata }) => metadata.name === name);
  const isPlain = !set && record.charm.info.layout === 'podspec' && isOldOperator(model.images.version);
  const claimName = claimNamer(record, set, claims);
  const stems = storageInstances(record).map((one) => (isPlain ? plainName(record, one) : claimName(one)));
  const units = Array.from({ length: scale }, (_, unit) => unit);
  const needed = new Set([
    ...(hasClaimPerUnit(record) ? stems.flatMap((stem) => units.map((unit) => `${stem}-${name}-${unit}`)) : stems),
    ...layoutOf(model, record).caches,
  ]);
  const taken = claims.find(
    ({ metadata }) => needed.has(metadata.name) && (metadata.labels?.[APPLICATION_LABEL] ?? name) !== name,
  );
  if (!taken) return;
  const owner = taken.metadata.labels?.[APPLICATION_LABEL];
  throw new InputError(
    'name-clash',
    `"${name}" would mount the volume ${taken.metadata.name}, which belongs to "${owner}".`,
    {
      remedy: `Deploy it under another name, or destroy that volume once "${owner}" has no more use for it. Nothing was changed.`,
    },
  );
}
