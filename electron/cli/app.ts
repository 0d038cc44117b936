// The `slipway app` commands that change an application.
import { effectiveConfig } from '../../shared/models/config.ts';
import { openApplication, type OperationOptions } from '../models/applications/application.ts';
import * as engine from '../models/applications/index.ts';
import type { Run } from '../runs/run.ts';
import { configFrom, resourcesFrom } from './app-input.ts';
import { confirmDeletion } from './confirm.ts';
import { followModelRun } from './follow-run.ts';
import type { Invocation } from './invocation.ts';
import { type ModelOptions, modelRefOf } from './model-options.ts';
import { printable } from './output.ts';
import { table } from './table.ts';
import { withinLimit } from './within-limit.ts';

interface CharmOptions extends ModelOptions {
  config?: string[];
  configFile?: string;
  resource?: string[];
  trust?: boolean;
}

export function limitsOf({ timeoutMs, interrupted }: Invocation): OperationOptions {
  return { timeoutMs, signal: interrupted };
}

async function followToSettled(invocation: Invocation, run: Run): Promise<void> {
  const { operation, model, notes, result } = await followModelRun(invocation, run);
  const { application, units } = result as engine.SettledResult;
  const rows = units.map((unit) => [
    `${unit.name}${unit.leader ? '*' : ''}`,
    unit.status,
    unit.pod ?? '-',
    unit.address ?? '-',
    unit.message,
  ]);
  const text =
    units.length > 0
      ? table([['UNIT', 'STATUS', 'POD', 'ADDRESS', 'MESSAGE'], ...rows])
      : `"${application}" has no units.`;
  invocation.output.succeed({ operation, model: model?.model, application, units, notes }, printable(text));
}

export async function deploy(
  invocation: Invocation,
  charm: string,
  name: string | undefined,
  options: CharmOptions & { units?: number; updateStatusInterval?: number; retryHooks: boolean },
): Promise<void> {
  const { units, trust, retryHooks, updateStatusInterval: updateStatusIntervalMs } = options;
  const config = await configFrom(
    options.configFile,
    options.config,
    async () => name ?? (await engine.readCharm(charm)).name,
  );
  const resources = await resourcesFrom(options.resource);
  const request = { charm, name, units, config, resources, trust, retryHooks, updateStatusIntervalMs };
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
  invocation.output.succeed({ application: name, config: values, trust: record.trust }, printable(text));
}

export async function config(
  invocation: Invocation,
  name: string,
  pairs: string[],
  options: CharmOptions & { reset?: string[] },
): Promise<void> {
  const { configFile, reset, trust } = options;
  if (pairs.length === 0 && configFile === undefined && !reset && !trust) return showConfig(invocation, name, options);
  const request = { set: await configFrom(configFile, pairs, () => Promise.resolve(name)), reset, trust };
  await followToSettled(
    invocation,
    await engine.configureApplication(modelRefOf(options), name, request, limitsOf(invocation)),
  );
}

export async function scale(invocation: Invocation, name: string, units: number, options: ModelOptions): Promise<void> {
  await followToSettled(
    invocation,
    await engine.scaleApplication(modelRefOf(options), name, units, limitsOf(invocation)),
  );
}

export async function refresh(
  invocation: Invocation,
  name: string,
  charm: string,
  options: CharmOptions,
): Promise<void> {
  const config = await configFrom(options.configFile, options.config, () => Promise.resolve(name));
  const request = { charm, config, resources: await resourcesFrom(options.resource), trust: options.trust };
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
  const { operation, notes } = await followModelRun(invocation, run);
  invocation.output.succeed({ operation, model: ref.model, application: name, notes }, `"${name}" is removed.`);
}
