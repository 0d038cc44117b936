import { isDeepStrictEqual } from 'node:util';
import coerce from 'semver/functions/coerce.js';
import parseVersion from 'semver/functions/parse.js';
import type { Answers, FieldProblem } from '../../../../../shared/common/answers.ts';
import type { Question } from '../../../../../shared/common/platforms.ts';
import { allVariables, withAllVariables } from '../../../../../shared/common/pools.ts';
import { withoutBlanks } from '../../../answers/problems.ts';
import { secretsOf } from '../../../answers/secrets.ts';
import type { ClusterRecord } from '../../store.ts';

export const FIELD = 'kubernetesVersion';

export interface Upgrade {
  version: string;
  /** New answers, such as the machine image that holds this version. They are named as `allVariables` names them. */
  variables?: Record<string, string>;
  /** Answers that only the unfinished upgrade gave. An empty value would not do: to a template, that is a value. */
  dropped?: readonly string[];
  /** It takes an unfinished upgrade back to where that began. */
  isBack?: boolean;
}

export function upgradedAnswers(answers: Answers, { version, variables, dropped = [] }: Upgrade): Answers {
  const kept = Object.fromEntries(Object.entries(allVariables(answers)).filter(([name]) => !dropped.includes(name)));
  return withoutBlanks({ ...withAllVariables(answers, { ...kept, ...variables }), kubernetesVersion: version });
}

/** The answers that an upgrade to `version` starts from: those before an unfinished upgrade, if that aims elsewhere. */
function startOf({ answers, phase, origin }: ClusterRecord, version: string): Answers {
  if (phase !== 'upgrading' || !origin || version === answers.kubernetesVersion) return answers;
  return { ...withAllVariables(answers, origin.variables), kubernetesVersion: origin.version };
}

/** `asked` as a change to the stored answers, which also undoes what an unfinished upgrade to another version set. */
export function aimed(record: ClusterRecord, asked: Upgrade): Upgrade {
  const { answers, phase, origin } = record;
  const [start, now] = [allVariables(startOf(record, asked.version)), allVariables(answers)];
  const restored = Object.entries(start).filter(([variable, value]) => now[variable] !== value);
  const upgrade = {
    version: asked.version,
    variables: { ...Object.fromEntries(restored), ...asked.variables },
    dropped: Object.keys(now).filter((variable) => !Object.hasOwn(start, variable)),
  };
  const isBack =
    phase === 'upgrading' &&
    asked.version === origin?.version &&
    isDeepStrictEqual(allVariables(upgradedAnswers(answers, upgrade)), origin.variables);
  return { ...upgrade, isBack };
}

export const tooFarToTurn = ({ answers }: ClusterRecord): string =>
  `Its upgrade to ${answers.kubernetesVersion} must finish first, since its control plane may already run that.`;

/** A plain question's answer can be a secret by its value, as an address with a password is. The record holds none. */
export async function secretProblems(answers: Answers, upgrade: Upgrade): Promise<FieldProblem[]> {
  const secrets = { ...(await secretsOf(answers)), ...(await secretsOf(upgradedAnswers(answers, upgrade))) };
  return Object.keys(upgrade.variables ?? {})
    .filter((variable) => Object.hasOwn(secrets, variable))
    .map((variable) => ({
      field: `variables.${variable}`,
      message: 'It holds a password, so an upgrade cannot change it.',
    }));
}

/** Kubernetes' skew rules: forwards only, and one minor version at a time. */
function versionProblem(record: ClusterRecord, to: string, hasNewAnswers: boolean): string | undefined {
  const { answers, phase, origin } = record;
  const from = startOf(record, to).kubernetesVersion;
  const { major = 0, minor = 0, patch = 0 } = coerce(from) ?? {};
  const target = /^v\S+$/.test(to) ? parseVersion(to) : null;
  if (!target) return `${JSON.stringify(to)} is not a whole Kubernetes version, such as v${major}.${minor + 1}.0.`;
  const isUnfinished = phase === 'upgrading';
  if (isUnfinished && to !== answers.kubernetesVersion && (!origin || origin.isLeft)) return tooFarToTurn(record);
  if (to === from) return isUnfinished || hasNewAnswers ? undefined : `It already runs ${from}.`;
  if (target.major !== major || target.minor > minor + 1)
    return `Kubernetes is upgraded one minor version at a time: from ${from}, go to v${major}.${minor + 1} first.`;
  const isOlder = target.minor < minor || (target.minor === minor && target.patch < patch);
  return isOlder ? `It runs ${from}, and Kubernetes cannot be downgraded.` : undefined;
}

/** `questions` are those whose answers an upgrade may change. */
export function upgradeProblems(
  record: ClusterRecord,
  questions: readonly Question[],
  { version, variables = {} }: Upgrade,
): FieldProblem[] {
  const answers = startOf(record, version);
  const message = versionProblem(record, version, Object.keys(variables).length > 0);
  if (message) return [{ field: FIELD, message }];
  const given = allVariables(answers);
  const allowed = questions.map(({ variable }) => variable);
  const foreign = Object.keys(variables).filter((variable) => !allowed.includes(variable));
  const stale = questions.filter(
    ({ variable, perVersion }) =>
      perVersion && version !== answers.kubernetesVersion && given[variable] && !(variable in variables),
  );
  return [
    ...foreign.map((variable) => ({
      field: `variables.${variable}`,
      message: `An upgrade cannot change that. It can change: ${allowed.join(', ') || 'nothing but the version'}.`,
    })),
    ...stale.map(({ variable, label }) => ({
      field: `variables.${variable}`,
      message: `${label} is ${JSON.stringify(given[variable])}, for ${answers.kubernetesVersion}. Give the one for ${version} (--set ${variable}=…).`,
    })),
  ];
}
