// The `slipway app` commands that change an application.
import { InputError } from '../../../shared/errors.ts';
import { effectiveConfig } from '../../../shared/models/config.ts';
import { openApplication } from '../../models/applications/application.ts';
import * as engine from '../../models/applications/index.ts';
import { claimsLeftBy } from '../../models/applications/scale.ts';
import { isBundle } from '../../models/bundles/is-bundle.ts';
import { charmName, isInStore } from '../../models/charmhub/locate-charm.ts';
import type { Run } from '../../runs/run.ts';
import { parsePairs } from '../grammar/pairs.ts';
import { type ModelOptions, modelRefOf } from '../grammar/target.ts';
import type { Invocation } from '../invocation.ts';
import { confirmDeletion } from '../terminal/confirm.ts';
import { followToSuccess } from '../terminal/follow-run.ts';
import { table } from '../terminal/table.ts';
import { limitsOf, withinLimit } from '../within-limit.ts';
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

export function unitsTable(units: engine.SettledResult['units']): string {
  const rows = units.map((unit) => [
    `${unit.name}${unit.leader ? '*' : ''}`,
    unit.status,
    unit.pod ?? '-',
    unit.address ?? '-',
    unit.message,
  ]);
  return table([['UNIT', 'STATUS', 'POD', 'ADDRESS', 'MESSAGE'], ...rows]);
}

async function followToSettled(invocation: Invocation, run: Run): Promise<void> {
  const { operation, model, notes, result } = await followToSuccess(invocation, run);
  const { application, units } = result as engine.SettledResult;
  const text = units.length > 0 ? unitsTable(units) : `"${application}" has no units.`;
  invocation.output.succeed({ operation, model: model?.model, application, units, notes }, text);
}

async function charmRequest(
  { output }: Invocation,
  charm: string,
  options: CharmOptions,
  application: () => Promise<string>,
): Promise<engine.RefreshRequest> {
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
  if (await isBundle(charm)) return (await import('./bundle.ts')).deploy(invocation, charm, name, options);
  const { units, retryHooks, updateStatusInterval: updateStatusIntervalMs } = options;
  const common = await charmRequest(invocation, charm, options, async () => name ?? (await charmName(charm)));
  const request = { ...common, name, units, storage: storageFrom(options.storage), retryHooks, updateStatusIntervalMs };
  await followToSettled(invocation, await engine.deployApplication(modelRefOf(options), request, limitsOf(invocation)));
}

async function showConfig(invocation: Invocation, name: string, options: ModelOptions): Promise<void> {
  const { record } = await openApplication(modelRefOf(options), name, withinLimit(invocation));
  const values = effectiveConfig(record.charm.info.options, record.config);
  const rows = Object.entries(record.charm.info.options).map(([key, { type }]) => [
    key,
    type,
    Object.hasOwn(record.config, key) ? 'user' : 'default',
    Object.hasOwn(values, key) ? JSON.stringify(values[key]) : '-',
  ]);
  const text = rows.length > 0 ? table([['OPTION', 'TYPE', 'SOURCE', 'VALUE'], ...rows]) : `"${name}" has no options.`;
  invocation.output.succeed({ application: name, config: values, trust: record.trust }, text);
}

export async function config(
  invocation: Invocation,
  name: string,
  pairs: string[],
  options: CharmOptions & { reset?: string[] },
): Promise<void> {
  const { configFile, reset, trust } = options;
  if (pairs.length === 0 && configFile === undefined && !reset && !trust) return showConfig(invocation, name, options);
  const request = {
    set: await configFrom(configFile, parsePairs('`app config`', pairs), () => Promise.resolve(name)),
    reset,
    trust,
  };
  await followToSettled(
    invocation,
    await engine.configureApplication(modelRefOf(options), name, request, limitsOf(invocation)),
  );
}

async function confirmLosingVolumes(invocation: Invocation, name: string, claims: readonly string[]): Promise<void> {
  const warning = `Scaling "${name}" down deletes the volumes ${claims.join(', ')}.`;
  await confirmDeletion(invocation, name, warning).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.code, `${warning} That was not confirmed, so nothing was changed.`, {
      remedy: 'Add --keep-storage to keep them, or --yes to delete them without a question.',
    });
  });
}

export async function scale(
  invocation: Invocation,
  name: string,
  units: number,
  options: ModelOptions & { keepStorage?: boolean },
): Promise<void> {
  const ref = modelRefOf(options);
  const limit = withinLimit(invocation);
  const application = await openApplication(ref, name, limit);
  // A podspec charm's volumes wait for its units to come back.
  const destroyStorage = !options.keepStorage && application.record.charm.info.layout === 'sidecar';
  const claims = destroyStorage ? await claimsLeftBy(application, units, limit) : [];
  if (claims.length > 0)
    await confirmLosingVolumes(
      invocation,
      name,
      claims.map(({ metadata }) => metadata.name),
    );
  await followToSettled(
    invocation,
    await engine.scaleApplication(ref, name, units, { ...limitsOf(invocation), destroyStorage }),
  );
}

export async function refresh(
  invocation: Invocation,
  name: string,
  charm: string,
  options: CharmOptions,
): Promise<void> {
  const request = await charmRequest(invocation, await expandExample(charm), options, () => Promise.resolve(name));
  await followToSettled(
    invocation,
    await engine.refreshApplication(modelRefOf(options), name, request, limitsOf(invocation)),
  );
}

export async function resolve(
  invocation: Invocation,
  unit: string,
  options: ModelOptions & { skip?: boolean },
): Promise<void> {
  const run = await engine.resolveUnit(modelRefOf(options), unit, { ...limitsOf(invocation), skip: options.skip });
  await followToSettled(invocation, run);
}

export async function remove(
  invocation: Invocation,
  name: string,
  options: ModelOptions & { force?: boolean; keepStorage?: boolean },
): Promise<void> {
  const { force, keepStorage } = options;
  const ref = modelRefOf(options);
  if (!invocation.yes) {
    const { model } = await openApplication(ref, name, withinLimit(invocation));
    const lost = keepStorage ? 'units and secrets' : 'units, secrets and volumes';
    await confirmDeletion(
      invocation,
      name,
      `This removes "${name}" from ${model.name} on ${model.server}, with its ${lost}.`,
    );
  }
  const run = await engine.removeApplication(ref, name, { ...limitsOf(invocation), force, keepStorage });
  const { operation, notes } = await followToSuccess(invocation, run);
  invocation.output.succeed({ operation, model: ref.model, application: name, notes }, `"${name}" is removed.`);
}
