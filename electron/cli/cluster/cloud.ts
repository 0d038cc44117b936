import { resolve } from 'node:path';
import { InputError } from '../../../shared/common/errors.ts';
import { isAsked } from '../../../shared/common/platforms.ts';
import { VARIABLE_PREFIX } from '../../engine/answers/draft.ts';
import { secretsInEnvironment } from '../../engine/answers/environment.ts';
import { existing } from '../../engine/clusters/plan.ts';
import { requireCapability } from '../../engine/clusters/capabilities.ts';
import { credentialQuestions, replaceCredentials } from '../../engine/clusters/operations/credentials.ts';
import type { Scale } from '../../engine/clusters/operations/scale.ts';
import { PreflightError } from '../../engine/clusters/preflight.ts';
import { platformNamed } from '../../engine/platforms/index.ts';
import { parsePairs } from '../grammar/pairs.ts';
import type { StorageOptions } from '../grammar/storage.ts';
import type { Invocation } from '../invocation.ts';
import { secretAsker } from '../terminal/ask.ts';
import { type Agreed, preflightCallbacks, reportedChecks } from '../terminal/checks.ts';
import { runOnCluster, storageOf } from './follow.ts';
import { storageNamed } from './secret-storage.ts';

function variablesOf(settings: readonly string[] | undefined): Record<string, string> {
  const pairs = Object.entries(parsePairs('--set', settings));
  return Object.fromEntries(pairs.map(([key, value]) => [key.replace(VARIABLE_PREFIX, ''), value]));
}

export async function scale(
  invocation: Invocation,
  name: string,
  flags: Scale & StorageOptions & Agreed & { host?: string[] },
): Promise<void> {
  const { workers, controlPlanes, pool, host: hosts } = flags;
  const request = {
    operation: 'scale-cluster',
    name,
    workers,
    controlPlanes,
    pool,
    hosts,
    storage: storageOf(flags),
  } as const;
  try {
    await runOnCluster(invocation, request, preflightCallbacks(invocation, flags));
  } catch (error) {
    throw error instanceof PreflightError ? reportedChecks(error) : error;
  }
}

export async function upgrade(
  invocation: Invocation,
  name: string,
  { to, set, ...flags }: { to: string; set?: string[] } & StorageOptions,
): Promise<void> {
  const [variables, storage] = [variablesOf(set), storageOf(flags)];
  await runOnCluster(invocation, { operation: 'upgrade-cluster', name, version: to, variables, storage });
}

export async function renewCertificates(invocation: Invocation, name: string, flags: StorageOptions): Promise<void> {
  await runOnCluster(invocation, { operation: 'renew-certificates', name, storage: storageOf(flags) });
}

export async function credentials(
  invocation: Invocation,
  name: string,
  options: { set?: string[]; secrets?: string },
): Promise<void> {
  const storage = storageNamed(options.secrets);
  const store = await existing(name);
  const record = await store.record();
  requireCapability(store, record, 'account');
  const platform = platformNamed(record.answers.platform);
  const questions = await credentialQuestions(name);
  const given = variablesOf(options.set);
  const secrets = questions.filter(({ secret }) => secret).map(({ variable }) => variable);
  const around = await secretsInEnvironment(platform, { ...record.answers.variables, ...given }, secrets, process.env);
  const ask = secretAsker(invocation);
  if (ask) invocation.output.progress('An empty answer keeps the old secret.');
  for (const question of questions) {
    const { variable, secret, kind } = question;
    if (given[variable] && kind === 'file') given[variable] = resolve(given[variable]);
    if (!secret || variable in given || !isAsked(question, questions, { ...record.answers.variables, ...given }))
      continue;
    const value = around[variable] ?? (await ask?.(question));
    if (value) given[variable] = value;
  }
  const replaced = Object.keys(given);
  if (replaced.length === 0 && !storage) {
    throw new InputError('usage', 'No new credentials were given.', {
      remedy: `Export the new secrets (${secrets.join(', ')}), or run this on a terminal, where it asks.`,
    });
  }
  const { identity, addons, notes } = await replaceCredentials(name, given, { storage, ask });
  const lines = [
    identity,
    `"${name}" uses these credentials from its next run.`,
    ...(addons.length > 0 ? [`These add-ons have them now: ${addons.join(', ')}.`] : []),
    ...notes,
  ];
  invocation.output.succeed({ name, identity, replaced, addons, notes }, lines.join('\n'));
}
