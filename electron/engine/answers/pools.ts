// What can be wrong with `pools` and `zones`.
import { type Answers, type FieldProblem, type Pool, problemsIn } from '../../../shared/common/answers.ts';
import { countProblem, DISK_GIB, readCount, WORKERS } from '../../../shared/common/counts.ts';
import { poolsOf } from '../../../shared/common/hosts.ts';
import { mapValues, withoutEmpty, withoutVacant } from '../../../shared/common/maps.ts';
import type { PlatformInfo, PoolKeys } from '../../../shared/common/platforms.ts';
import { canSpread, ownVariables, poolField } from '../../../shared/common/pools.ts';
import { labelProblem, taintProblem } from '../platforms/kubeadm/node-labels.ts';
import type { Platform } from '../platforms/platform.ts';
import { VARIABLE_PREFIX } from './draft.ts';
import { passwordInUrl } from './secrets.ts';
import { variableProblem } from './variable-problems.ts';

type Found = Record<string, string | false | undefined>;

const MAX_POOLS = 20;
const MAX_ZONES = 9;
const MAX_LABELS_OR_TAINTS = 50;
/** With the cluster's name, it must fit a label's 63 characters. */
const POOL_NAME = /^[a-z\d]([a-z\d-]{0,18}[a-z\d])?$/;

export function tidyPool({ name, size, labels, taints, machineType, diskGiB, zones, spot, variables }: Pool): Pool {
  const optional = {
    machineType: machineType?.trim(),
    diskGiB,
    zones: zones?.map((zone) => zone.trim()),
    spot: spot || undefined,
    labels,
    taints: taints?.map((taint) => taint.trim()),
    variables: withoutEmpty(mapValues(variables, (value) => value.trim())),
  };
  return { name: name.trim(), size, ...withoutVacant(optional) };
}

function zoneProblems(zones: string[] = []): Found {
  if (zones.length > MAX_ZONES)
    return { zones: `Workers spread over at most ${MAX_ZONES} zones, not ${zones.length}.` };
  function problemOf(zone: string, index: number): string | false {
    if (!/^\w([\w .:-]{0,61}\w)?$/.test(zone)) return `${JSON.stringify(zone)} is not the name of one zone.`;
    return zones.indexOf(zone) < index && `The zone ${zone} is listed twice.`;
  }
  return Object.fromEntries(zones.map((zone, index) => [`zones.${index}`, problemOf(zone, index)]));
}

function variablesIn({ machineType, diskGiB, zones, variables = [] }: PoolKeys): string[] {
  return [machineType, diskGiB, zones?.variable, ...variables].filter((variable) => variable !== undefined);
}

function machineProblems(pool: Pool, { id, honours: { pool: keys = {} } = {} }: PlatformInfo): Found {
  const { diskGiB, variables = {} } = pool;
  const isSize = diskGiB === undefined || readCount(String(diskGiB), DISK_GIB) !== undefined;
  const found: Found = {
    diskGiB: !isSize && `"diskGiB" is a whole number from ${DISK_GIB.min} to ${DISK_GIB.max}.`,
    ...(keys.zones && zoneProblems(pool.zones)),
  };
  const standsFor = { machineType: keys.machineType, diskGiB: keys.diskGiB, zones: keys.zones?.variable, spot: '' };
  for (const key of ['machineType', 'diskGiB', 'zones', 'spot'] as const) {
    if (pool[key] === undefined) continue;
    if (!keys[key]) found[key] = `On the ${id} platform, a pool has no "${key}".`;
    else if (Object.hasOwn(variables, standsFor[key] ?? ''))
      found[key] = `"${key}" stands for ${standsFor[key]}, so give only one of them.`;
  }
  const allowed = variablesIn(keys);
  if (pool.variables && allowed.length === 0)
    return { ...found, variables: `On the ${id} platform, a pool has no "variables" of its own.` };
  for (const variable of Object.keys(variables).filter((one) => !allowed.includes(one)))
    found[VARIABLE_PREFIX + variable] =
      `A pool cannot set ${JSON.stringify(variable)}. It can set: ${allowed.join(', ')}.`;
  return found;
}

function nameProblem(name: string, earlier: Pool[]): string | false {
  if (!POOL_NAME.test(name))
    return 'A pool needs a name of up to 20 lowercase letters, digits and hyphens, with no hyphen at either end.';
  if (name === 'control-plane') return 'A pool holds workers, so it needs another name than control-plane.';
  const stem = (text: string): string => text.replace(/-z\d$/, '');
  const twin = earlier.find((pool) => pool.name !== name && (stem(pool.name) === name || pool.name === stem(name)));
  if (twin) return `A pool’s further zones are named -z2 and so on, so ${name} would be confused with ${twin.name}.`;
  return earlier.some((pool) => pool.name === name) && `An earlier pool is named ${name} too.`;
}

function ownProblems(pool: Pool, earlier: Pool[], info: PlatformInfo): FieldProblem[] {
  const { name, size, labels = {}, taints = [] } = pool;
  const pairs = Object.entries(labels);
  const limit = `A pool has at most ${MAX_LABELS_OR_TAINTS} labels and ${MAX_LABELS_OR_TAINTS} taints.`;
  if (Math.max(pairs.length, taints.length) > MAX_LABELS_OR_TAINTS)
    return problemsIn({ [pairs.length > taints.length ? 'labels' : 'taints']: limit });
  const sizeProblem = countProblem(String(size), WORKERS);
  return problemsIn({
    name: nameProblem(name, earlier),
    size: sizeProblem && `A pool needs a "size". ${sizeProblem}`,
    ...Object.fromEntries(pairs.map(([key, value]) => [`labels.${key}`, labelProblem(key, value)])),
    ...Object.fromEntries(taints.map((taint, at) => [`taints.${at}`, taintProblem(taint, taints.slice(0, at))])),
    ...machineProblems(pool, info),
  });
}

function listProblems({ pools, workers, template }: Answers, { info, machines, templates }: Platform): FieldProblem[] {
  if (!pools) return [];
  if (!machines) return problemsIn({ pools: `The ${info.id} platform takes no "pools". Use "workers".` });
  if (template || templates?.file)
    return problemsIn({ pools: 'A template has its own groups of workers, so it takes no "pools".' });
  if (pools.length > MAX_POOLS)
    return problemsIn({ pools: `A cluster has at most ${MAX_POOLS} pools, not ${pools.length}.` });
  const own = pools.flatMap((pool, index) =>
    ownProblems(pool, pools.slice(0, index), info).map(({ field, message }) => ({
      field: `pools.${index}.${field}`,
      message,
    })),
  );
  const sum = pools.reduce((all, { size }) => all + size, 0);
  if (own.length > 0 || sum === workers) return own;
  return problemsIn({
    workers: `The pools hold ${sum} workers, not ${workers}. Leave "workers" out, or change a pool’s "size".`,
  });
}

function spreadProblems(answers: Answers, { info, templates }: Platform): FieldProblem[] {
  const { name, zones, template, variables } = answers;
  const keys = info.honours?.pool?.zones;
  if (zones && (template || templates?.file))
    return problemsIn({ zones: 'A template places its own workers, so it takes no "zones".' });
  if (!keys) return problemsIn({ zones: zones && `The ${info.id} platform takes no "zones".` });
  if (zones && variables[keys.variable ?? ''])
    return problemsIn({ zones: `"zones" stands for ${keys.variable}, so give only one of them.` });
  const tooLong = poolsOf(answers).flatMap((pool, index) => {
    const isSpread = ((pool.zones ?? zones)?.length ?? 0) > 1;
    const message = 'To spread over zones, the names of the cluster and the pool have at most 59 characters together.';
    return isSpread && !canSpread(name, pool.name) ? [{ field: `pools.${index}.name`, message }] : [];
  });
  return [...problemsIn(zoneProblems(zones)), ...tooLong];
}

export function poolProblems(answers: Answers, platform: Platform): FieldProblem[] {
  return [...listProblems(answers, platform), ...spreadProblems(answers, platform)];
}

/** A pool's own value is held to the rules of the cluster's. */
export async function poolVariableProblems(answers: Answers, platform: Platform): Promise<FieldProblem[]> {
  const { honours = {}, questions } = platform.info;
  const problems: FieldProblem[] = [];
  for (const [index, pool] of (answers.pools ?? []).slice(0, MAX_POOLS).entries()) {
    const own = Object.entries(ownVariables(pool, honours)).filter(([name]) =>
      variablesIn(honours.pool ?? {}).includes(name),
    );
    if (own.length === 0) continue;
    const ofPlatform = platform.problems({
      ...answers,
      variables: { ...answers.variables, ...Object.fromEntries(own) },
    });
    for (const [variable, value] of own) {
      const question = questions.find((one) => one.variable === variable);
      const message = passwordInUrl(value)
        ? 'It holds a password, and a pool’s answers are kept in the clear.'
        : ((question && (await variableProblem(question, value))) ??
          ofPlatform.find(({ field }) => field === VARIABLE_PREFIX + variable)?.message);
      if (message) problems.push({ field: poolField(answers, honours, index, variable), message });
    }
  }
  return problems;
}
