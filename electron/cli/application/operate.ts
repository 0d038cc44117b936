// The `slipway app` commands that change an application.
import { ownValue } from '../../../shared/common/maps.ts';
import { effectiveConfig } from '../../../shared/common/models/config.ts';
import { masked } from '../../../shared/common/masking.ts';
import {
  APPLICATION_CONTENTS,
  namedIn,
  namedVolume,
  objectListings,
  volumeListing,
  volumesLeftBy,
} from '../../../shared/common/models/removal.ts';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import type { OperationRequest, RequestBody } from '../../../shared/common/requests.ts';
import { checkScale, openApplication } from '../../engine/models/applications/application.ts';
import type { SettledResult } from '../../engine/models/applications/progress/settle.ts';
import { openRemovable, previewApplicationRemoval } from '../../engine/models/applications/remove.ts';
import { isBundle } from '../../engine/models/bundles/is-bundle.ts';
import { charmName, isInStore } from '../../engine/models/charmhub/locate-charm.ts';
import { readVolumes } from '../../engine/models/volumes/read.ts';
import { parsePairs } from '../grammar/pairs.ts';
import type { StorageOptions } from '../grammar/storage.ts';
import { type ModelOptions, modelRefOf } from '../grammar/target.ts';
import { type Invocation, withinLimit } from '../invocation.ts';
import { confirmLosses } from '../terminal/confirm.ts';
import { runToSuccess } from '../terminal/follow-run.ts';
import { table } from '../terminal/table.ts';
import { deployBundle, unitsTable } from './bundle.ts';
import { expandExample } from './examples.ts';
import { configFrom, storageFrom } from './input.ts';

interface CharmOptions extends ModelOptions {
  config?: string[];
  configFile?: string;
  resource?: string[];
  baseImage?: string;
  channel?: string;
  revision?: number;
  trust?: boolean;
}

interface DeployOptions extends CharmOptions {
  units?: number;
  storage?: string[];
  updateStatusInterval?: number;
  retryHooks: boolean;
}

async function runUntilSettled(invocation: Invocation, request: OperationRequest): Promise<void> {
  const { operation, model, notes, result } = await runToSuccess(invocation, request);
  const { application, units } = result as SettledResult;
  const text = unitsTable(units) || `"${application}" has no units.`;
  invocation.output.succeed({ operation, model: model?.model, application, units, notes }, text);
}

async function charmRequest(
  { output }: Invocation,
  charm: string,
  options: CharmOptions,
  application: () => Promise<string>,
): Promise<Omit<RequestBody<'refresh'>, 'operation' | 'application'>> {
  const { channel, revision, baseImage, trust } = options;
  const config = await configFrom(options.configFile, parsePairs('--config', options.config), application);
  if (isInStore({ charm, channel, revision })) output.progress(`Looking for ${charm} on Charmhub`);
  return { charm, channel, revision, config, resources: parsePairs('--resource', options.resource), baseImage, trust };
}

export async function deploy(
  invocation: Invocation,
  given: string,
  name: string | undefined,
  options: DeployOptions,
): Promise<void> {
  const charm = await expandExample(given);
  if (await isBundle(charm)) return deployBundle(invocation, charm, name, options);
  const { units, retryHooks, updateStatusInterval: updateStatusIntervalMs } = options;
  const common = await charmRequest(invocation, charm, options, async () => name ?? (await charmName(charm)));
  const settings = { ...common, units, storage: storageFrom(options.storage), retryHooks, updateStatusIntervalMs };
  await runUntilSettled(invocation, { operation: 'deploy', ref: modelRefOf(options), application: name, ...settings });
}

async function showConfig(
  invocation: Invocation,
  name: string,
  options: ModelOptions & { reveal?: boolean },
): Promise<void> {
  const { record } = await openApplication(modelRefOf(options), name, withinLimit(invocation));
  const values = effectiveConfig(record.charm.info.options, record.config);
  let isMasked = false;
  const rows = Object.entries(record.charm.info.options).map(([key, { type }]) => {
    const value = ownValue(values, key);
    const shown = type === 'string' && typeof value === 'string' && !options.reveal ? masked(key, value) : value;
    isMasked ||= shown !== value;
    return [key, type, Object.hasOwn(record.config, key) ? 'user' : 'default', JSON.stringify(shown) ?? '-'];
  });
  if (isMasked) invocation.output.progress('Values that look secret are masked. --reveal shows them.');
  const text = table(['OPTION', 'TYPE', 'SOURCE', 'VALUE'], rows) || `"${name}" has no options.`;
  invocation.output.succeed({ application: name, config: values, trust: record.trust }, text);
}

export async function config(
  invocation: Invocation,
  name: string,
  pairs: string[],
  options: CharmOptions & { reset?: string[]; reveal?: boolean },
): Promise<void> {
  const { configFile, reset, trust } = options;
  if (pairs.length === 0 && configFile === undefined && !reset && !trust) return showConfig(invocation, name, options);
  const set = await configFrom(configFile, parsePairs('`app config`', pairs), () => Promise.resolve(name));
  const ref = modelRefOf(options);
  await runUntilSettled(invocation, { operation: 'configure', ref, application: name, set, reset, trust });
}

/** The uids of the volumes that the user agrees to lose. */
async function confirmLosingVolumes(
  invocation: Invocation,
  ref: ModelRef,
  name: string,
  units: number,
): Promise<string[]> {
  checkScale(units);
  const limit = withinLimit(invocation);
  const { model } = await openApplication(ref, name, limit);
  const volumes = volumesLeftBy(await readVolumes(model, name, limit), units).map(namedVolume);
  const summary = `This scales "${name}" in ${model.name} on ${model.server} down to ${units}.`;
  if (volumes.length > 0) await confirmLosses(invocation, name, summary, [volumeListing(volumes, true)]);
  return volumes.map(({ uid }) => uid);
}

export async function scale(
  invocation: Invocation,
  name: string,
  units: number,
  options: ModelOptions & StorageOptions,
): Promise<void> {
  const ref = modelRefOf(options);
  const named = options.destroyStorage ? await confirmLosingVolumes(invocation, ref, name, units) : [];
  await runUntilSettled(invocation, { operation: 'scale', ref, application: name, units, named });
}

export async function refresh(
  invocation: Invocation,
  name: string,
  charm: string,
  options: CharmOptions,
): Promise<void> {
  const settings = await charmRequest(invocation, await expandExample(charm), options, () => Promise.resolve(name));
  await runUntilSettled(invocation, { operation: 'refresh', ref: modelRefOf(options), application: name, ...settings });
}

export async function resolve(
  invocation: Invocation,
  unit: string,
  options: ModelOptions & { skip?: boolean },
): Promise<void> {
  await runUntilSettled(invocation, { operation: 'resolve', ref: modelRefOf(options), unit, skip: options.skip });
}

export async function remove(
  invocation: Invocation,
  name: string,
  options: ModelOptions & StorageOptions & { force?: boolean },
): Promise<void> {
  const { force, destroyStorage = false } = options;
  const ref = modelRefOf(options);
  const limit = withinLimit(invocation);
  const removable = await openRemovable(ref, name, limit);
  const preview = await previewApplicationRemoval(removable, limit);
  await confirmLosses(
    invocation,
    name,
    `This removes "${name}" from ${ref.model} on ${removable.model.server}, with ${APPLICATION_CONTENTS}.`,
    [volumeListing(preview.volumes, destroyStorage), ...objectListings(preview, destroyStorage)],
  );
  const named = namedIn(preview, destroyStorage);
  const request = { operation: 'remove-app', ref, application: name, force, named } as const;
  const { operation, notes } = await runToSuccess(invocation, request);
  invocation.output.succeed({ operation, model: ref.model, application: name, notes }, `"${name}" is removed.`);
}
