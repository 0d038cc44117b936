import coerce from 'semver/functions/coerce.js';
import parseVersion from 'semver/functions/parse.js';
import type { Answers, FieldProblem } from '../../../../../shared/common/answers.ts';
import type { Question } from '../../../../../shared/common/platforms.ts';
import { withoutBlanks } from '../../../answers/problems.ts';
import { secretsOf } from '../../../answers/secrets.ts';
import type { ClusterRecord } from '../../store.ts';

export interface Upgrade {
  version: string;
  /** New answers, such as the machine image that holds this version. */
  variables?: Record<string, string>;
}

export function upgradedAnswers(answers: Answers, { version, variables }: Upgrade): Answers {
  return withoutBlanks({ ...answers, kubernetesVersion: version, variables: { ...answers.variables, ...variables } });
}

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
function versionProblem({ answers, phase }: ClusterRecord, to: string, hasNewAnswers: boolean): string | undefined {
  const from = answers.kubernetesVersion;
  const { major = 0, minor = 0, patch = 0 } = coerce(from) ?? {};
  const target = /^v\S+$/.test(to) ? parseVersion(to) : null;
  if (!target) return `${JSON.stringify(to)} is not a whole Kubernetes version, such as v${major}.${minor + 1}.0.`;
  if (phase === 'upgrading') return to === from ? undefined : `Its upgrade to ${from} must finish first.`;
  if (to === from) return hasNewAnswers ? undefined : `It already runs ${from}.`;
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
  const { answers } = record;
  const message = versionProblem(record, version, Object.keys(variables).length > 0);
  if (message) return [{ field: 'kubernetesVersion', message }];
  const allowed = questions.map(({ variable }) => variable);
  const foreign = Object.keys(variables).filter((variable) => !allowed.includes(variable));
  const stale = questions.filter(
    ({ variable, perVersion }) =>
      perVersion && version !== answers.kubernetesVersion && answers.variables[variable] && !(variable in variables),
  );
  return [
    ...foreign.map((variable) => ({
      field: `variables.${variable}`,
      message: `An upgrade cannot change that. It can change: ${allowed.join(', ') || 'nothing but the version'}.`,
    })),
    ...stale.map(({ variable, label }) => ({
      field: `variables.${variable}`,
      message: `${label} is ${JSON.stringify(answers.variables[variable])}, for ${answers.kubernetesVersion}. Give the one for ${version} (--set ${variable}=…).`,
    })),
  ];
}
