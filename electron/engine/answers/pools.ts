// What can be wrong with `pools`.
import { type Answers, type FieldProblem, type Pool, problemsIn } from '../../../shared/common/answers.ts';
import { countProblem, WORKERS } from '../../../shared/common/counts.ts';
import { labelProblem, taintProblem } from '../platforms/kubeadm/node-labels.ts';
import type { Platform } from '../platforms/platform.ts';

const MAX_POOLS = 20;
const MAX_LABELS_OR_TAINTS = 50;
/** With the cluster's name, it must fit a label's 63 characters. */
const POOL_NAME = /^[a-z\d]([a-z\d-]{0,18}[a-z\d])?$/;

export function tidyPool({ name, size, labels = {}, taints = [], variables = {} }: Pool): Pool {
  return {
    name: name.trim(),
    size,
    ...(Object.keys(labels).length > 0 && { labels }),
    ...(taints.length > 0 && { taints: taints.map((taint) => taint.trim()) }),
    ...(Object.keys(variables).length > 0 && { variables }),
  };
}

function nameProblem(name: string, earlier: Pool[]): string | false {
  if (!POOL_NAME.test(name))
    return 'A pool needs a name of up to 20 lowercase letters, digits and hyphens, with no hyphen at either end.';
  if (name === 'control-plane') return 'A pool holds workers, so it needs another name than control-plane.';
  return earlier.some((pool) => pool.name === name) && `An earlier pool is named ${name} too.`;
}

function ownProblems(
  { name, size, labels = {}, taints = [], variables }: Pool,
  earlier: Pool[],
  platform: string,
): FieldProblem[] {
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
    variables: variables && `On the ${platform} platform, a pool has no "variables" of its own.`,
  });
}

export function poolProblems(
  { pools, workers, template }: Answers,
  { info, machines, templates }: Platform,
): FieldProblem[] {
  if (!pools) return [];
  if (!machines) return problemsIn({ pools: `The ${info.id} platform takes no "pools". Use "workers".` });
  if (template || templates?.file)
    return problemsIn({ pools: 'A template has its own groups of workers, so it takes no "pools".' });
  if (pools.length > MAX_POOLS)
    return problemsIn({ pools: `A cluster has at most ${MAX_POOLS} pools, not ${pools.length}.` });
  const own = pools.flatMap((pool, index) =>
    ownProblems(pool, pools.slice(0, index), info.id).map(({ field, message }) => ({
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
