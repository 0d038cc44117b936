// Checks all of a bundle against its charms and the model, and changes nothing.
import { resolve } from 'node:path';
import type { BundlePlan } from '../../../../shared/common/models/bundle.ts';
import type { CharmInfo } from '../../../../shared/common/models/charm.ts';
import {
  checkLimits,
  choosePairing,
  type EndpointRef,
  isSamePairing,
  type Pairing,
  type Relatable,
} from '../../../../shared/common/models/endpoints.ts';
import { mapValues } from '../../../../shared/common/maps.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import { endText } from '../../../../shared/common/models/relations.ts';
import { listRelations } from '../../../../shared/node/juju/relations.ts';
import { applicationAmong, listApplications, refuseDying } from '../applications/application.ts';
import { prepareDeploy, type PreparedDeploy } from '../applications/deploy.ts';
import { refuseSharedNames } from '../applications/distinct-names.ts';
import { type GivenResources, IMAGE_FILE } from '../applications/given-resources.ts';
import { locateCharm } from '../charmhub/locate-charm.ts';
import { packCharm } from '../charms/pack-charm.ts';
import type { Model } from '../open-model.ts';
import { withIncludes } from './includes.ts';
import type { Bundle, BundleApplication } from './read-bundle.ts';

export interface PreparedBundle extends AsyncDisposable {
  plan: BundlePlan;
  applications: PreparedDeploy[];
  relations: Pairing[];
}

function withPathsFrom(directory: string, { resources }: CharmInfo, given: GivenResources): GivenResources {
  return mapValues(given, (value, name) => {
    const isPath = typeof value === 'string' && (resources[name]?.type === 'file' || IMAGE_FILE.test(value));
    return isPath ? resolve(directory, value) : value;
  });
}

async function prepareApplication(
  model: Model,
  { directory }: Bundle,
  application: BundleApplication,
  archives: AsyncDisposableStack,
  signal: AbortSignal,
): Promise<PreparedDeploy> {
  const config = await withIncludes(application.config ?? {}, directory);
  const { path, origin, resources } = await locateCharm({ ...application, directory }, signal);
  const charm = archives.use(await packCharm(path, signal));
  const placed = withPathsFrom(directory, charm.info, resources);
  const settings = { ...application, application: application.name, config, resources: placed, origin };
  return prepareDeploy(model, charm, settings, signal);
}

/** `records` are the bundle's and then the model's, since a relation may end at an application that is already there. */
export function choosePairings(
  model: Model,
  bundle: Bundle,
  records: readonly ApplicationRecord[],
  existing: readonly Pairing[],
): Pairing[] {
  const side = (ref: EndpointRef): Relatable => {
    const record = applicationAmong(model, records, ref.application);
    refuseDying(record);
    return { ...ref, endpoints: record.charm.info.relations };
  };
  const chosen: Pairing[] = [];
  for (const [index, [one, other]] of bundle.relations.entries()) {
    try {
      const pairing = choosePairing(side(one), side(other));
      const added = chosen.filter((earlier) => !existing.some((found) => isSamePairing(found, earlier)));
      checkLimits(pairing, [side(one), side(other)], [...existing, ...added]);
      if (!chosen.some((earlier) => isSamePairing(earlier, pairing))) chosen.push(pairing);
    } catch (error) {
      throw bundle.blame(['relations', index], error);
    }
  }
  return chosen;
}

/** The result holds the packed charms until it is disposed of. */
export async function prepareBundle(model: Model, bundle: Bundle, signal: AbortSignal): Promise<PreparedBundle> {
  await using stack = new AsyncDisposableStack();
  const applications: PreparedDeploy[] = [];
  const planned: BundlePlan['applications'] = [];
  for (const application of bundle.applications) {
    const { name, charm, units, trust } = application;
    let prepared: PreparedDeploy;
    try {
      prepared = await prepareApplication(model, bundle, application, stack, signal);
      if (!prepared.exists)
        refuseSharedNames(
          model,
          prepared.record,
          applications.map(({ record }) => record),
        );
    } catch (error) {
      throw bundle.blame(['applications', name], error);
    }
    const { record, exists } = prepared;
    const release = record.origin && 'charmhub' in record.origin ? record.origin : undefined;
    const { summary } = record.charm.info;
    applications.push(prepared);
    planned.push({
      name,
      charm,
      summary,
      channel: release?.channel,
      revision: release?.revision,
      units,
      trust,
      exists,
    });
  }

  const place = { kube: model.kube, namespace: model.name };
  const [others, present] = await Promise.all([listApplications(model, signal), listRelations(place, signal)]);
  const existing = present.relations.filter(({ life }) => life === 'alive');
  const relations = choosePairings(model, bundle, [...applications.map(({ record }) => record), ...others], existing);
  const plan: BundlePlan = {
    description: bundle.description,
    applications: planned,
    relations: relations.map((pairing) => ({
      endpoints: pairing.ends.map(endText) as [string, string],
      exists: existing.some((found) => isSamePairing(found, pairing)),
    })),
    notes: bundle.notes,
  };
  const archives = stack.move();
  return { plan, applications, relations, [Symbol.asyncDispose]: () => archives.disposeAsync() };
}
