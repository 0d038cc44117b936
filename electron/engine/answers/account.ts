// The calls to a cloud account that come before a cluster: each with defaults, a time limit and redacted errors.
import type { Answers } from '../../../shared/common/answers.ts';
import { InputError, refuseProblems, SlipwayError } from '../../../shared/common/errors.ts';
import {
  answersIn,
  type Choice,
  type ConnectionResult,
  type FoundAccount,
  withDefaults,
} from '../../../shared/common/platforms.ts';
import type { Account } from '../platforms/account.ts';
import { requireSameOwner } from '../platforms/cloud/same-account.ts';
import { platformNamed } from '../platforms/index.ts';
import { unlessAborted } from '../../../shared/node/async/wait.ts';
import type { SystemSetting } from '../platforms/platform.ts';
import { readClusterctlConfig } from './clusterctl-config.ts';
import { type Draft, VARIABLE_PREFIX } from './draft.ts';
import type { Redact } from './mask.ts';
import { accountProblems, withoutBlanks } from './problems.ts';
import { redactError, redactor } from './redact.ts';
import { addFromEnvironment, variablesOf } from './environment.ts';

const CALL_LIMIT_S = 30;
const REPAIR_LIMIT_S = 180;

type Call<Result> = (account: Account, answers: Answers, signal: AbortSignal, redact: Redact) => Promise<Result>;

function unsupported(message: string): InputError {
  return new InputError('unsupported', message, { remedy: 'Nothing was changed.' });
}

export async function callAccount<Result>(
  given: Answers,
  signal: AbortSignal,
  limitSeconds: number,
  call: Call<Result>,
): Promise<Result> {
  const { info, account: access } = platformNamed(given.platform);
  if (!access) throw unsupported(`The ${info.id} platform has no account.`);
  const answers = withDefaults(withoutBlanks(given), info);
  refuseProblems(await accountProblems(answers), (field) => field.replace(VARIABLE_PREFIX, ''));
  const [redact, account] = await Promise.all([redactor(answers), access.api()]);
  const limited = AbortSignal.any([signal, AbortSignal.timeout(limitSeconds * 1000)]);
  try {
    return await unlessAborted(call(account, answers, limited, redact), limited);
  } catch (error) {
    signal.throwIfAborted();
    if (!limited.aborted) throw redactError(error, redact);
    throw new SlipwayError('cloud-unreachable', `${info.title} did not answer within ${limitSeconds} s.`, {
      remedy: 'Check the address, your network and your proxy settings, then try again.',
    });
  }
}

/** The accounts on this computer. Each comes with the other answers in clusterctl's file, such as machine types. */
export async function findAccounts(id: string, environment = process.env): Promise<FoundAccount[]> {
  const platform = platformNamed(id);
  if (!platform.account) return [];
  const found = await (await platform.account.api()).find(environment);
  const config = await readClusterctlConfig(environment);
  if (!config) return found;

  const { questions } = platform.info;
  const draft: Draft = new Map();
  const { fromConfig } = await addFromEnvironment(draft, platform, questions, environment);
  const taken = questions.filter(({ variable }) => fromConfig.includes(VARIABLE_PREFIX + variable));
  const variables = variablesOf(draft);
  const beyond = taken.filter(({ section }) => section !== 'account');
  const common = answersIn(variables, beyond);
  const isOffered = taken.length > (found.length > 0 ? beyond.length : 0);
  return [
    ...found.map((account) => ({ ...account, variables: { ...common, ...account.variables } })),
    ...(isOffered ? [{ label: 'clusterctl’s variables', source: config.path, variables }] : []),
  ];
}

export function testConnection(answers: Answers, signal: AbortSignal): Promise<ConnectionResult> {
  return callAccount(answers, signal, CALL_LIMIT_S, async (account, filled, limited, redact) => {
    const result = await account.test(filled, limited);
    return result.status === 'connected' ? { ...result, identity: redact(result.identity) } : result;
  });
}

/** Refuses credentials of another account than the cluster's. A cloud whose objects name their account has no `owner`. */
export function requireSameAccount(answers: Answers, setting: SystemSetting, signal: AbortSignal): Promise<void> {
  return requireSameOwner(answers, setting, signal, async () => {
    const { owner } = (await platformNamed(answers.platform).account?.api()) ?? {};
    return owner && callAccount(answers, signal, CALL_LIMIT_S, (_account, filled, limited) => owner(filled, limited));
  });
}

export async function listChoices(variable: string, answers: Answers, signal: AbortSignal): Promise<Choice[]> {
  // The name comes from the page, and each cloud looks it up in a plain object, where `constructor` is found too.
  const { questions } = platformNamed(answers.platform).info;
  if (!questions.some((question) => question.variable === variable)) return [];
  return callAccount(
    answers,
    signal,
    CALL_LIMIT_S,
    async (account, filled, limited) => (await account.list?.(variable, filled, limited)) ?? [],
  );
}

export function repairCheck(id: string, answers: Answers, signal: AbortSignal): Promise<void> {
  return callAccount(answers, signal, REPAIR_LIMIT_S, async (account, filled, limited) => {
    if (!account.repair) throw unsupported(`The check ${JSON.stringify(id)} has no repair.`);
    await account.repair(id, filled, limited);
  });
}
