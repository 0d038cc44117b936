import { type Answers, type FieldProblem, nameProblem } from '../../../shared/common/answers.ts';
import { InputError, messageOf } from '../../../shared/common/errors.ts';
import { accountQuestions, isAsked, type Question } from '../../../shared/common/platforms.ts';
import { suggestion } from '../../../shared/common/suggestion.ts';
import { findPlatform, unknownPlatform } from '../platforms/index.ts';
import { unmatchedPatches } from '../platforms/kubeadm/patches.ts';
import type { Platform } from '../platforms/platform.ts';
import { addonProblems } from './addons.ts';
import { clusterKeyProblems, tidyClusterKeys } from './cluster-keys.ts';
import { ANSWER_KEYS, VARIABLE_PREFIX } from './draft.ts';
import { FORM_KEYS } from './forms.ts';
import { hostProblems, tidyHost } from './hosts.ts';
import { masker } from './mask.ts';
import { poolProblems, poolVariableProblems, tidyPool } from './pools.ts';
import { questionsFor } from './questions.ts';
import { secretsOf } from './secrets.ts';
import { variableProblem } from './variable-problems.ts';

type Finding = [field: string, message: string | false | undefined];

const asFinding = ({ field, message }: FieldProblem): Finding => [field, message];

/** An answer that was left empty is no answer, nor is one to a question that is not asked. */
export function withoutBlanks(answers: Answers): Answers {
  const { version, name: cluster, platform, kubernetesVersion, controlPlanes, workers } = answers;
  const { template, pools, hosts, addons } = answers;
  const questions = findPlatform(platform)?.info.questions ?? [];
  const about = (name: string): Question | undefined => questions.find(({ variable }) => variable === name);
  const trimmed = Object.entries(answers.variables).map(([name, value]) => {
    const question = about(name);
    // A template's own variable may be a secret too.
    const isExact = question ? question.secret : Boolean(template);
    return [name, isExact ? value : value.trim()] as const;
  });
  const all = Object.fromEntries(trimmed);
  const kept = trimmed.filter(([name, value]) => {
    const question = about(name);
    // For a template, as in clusterctl, an empty value is still a value.
    const mayBeTemplates = template ? question?.section !== 'account' : question?.section === 'template';
    return mayBeTemplates || (value !== '' && (!question || isAsked(question, questions, all)));
  });
  return {
    version,
    name: cluster,
    platform,
    kubernetesVersion,
    controlPlanes,
    workers,
    ...(pools?.length ? { pools: pools.map(tidyPool) } : {}),
    ...(hosts?.length ? { hosts: hosts.map(tidyHost) } : {}),
    ...(addons?.length ? { addons } : {}),
    ...tidyClusterKeys(answers),
    ...(template && { template }),
    variables: Object.fromEntries(kept),
  };
}

function shapeFindings(answers: Answers, platform: Platform): Finding[] {
  const { info, machines, templates } = platform;
  const { id, kubernetesVersions } = info;
  const version = JSON.stringify(answers.kubernetesVersion);
  return [
    [
      'kubernetesVersion',
      !machines &&
        !kubernetesVersions.includes(answers.kubernetesVersion) &&
        `The ${id} platform runs Kubernetes ${kubernetesVersions.join(', ')}, not ${version}.`,
    ],
    ...(['controlPlanes', 'workers'] as const).map((field): Finding => {
      const isCount = Number.isSafeInteger(answers[field]) && answers[field] >= 0;
      return [field, !isCount && `"${field}" must be a whole number, 0 or more.`];
    }),
    ['template', !templates && answers.template && `The ${id} platform makes its own manifests and takes no template.`],
    ...[...poolProblems(answers, platform), ...hostProblems(answers, platform)].map(asFinding),
  ];
}

function unknownVariables({ variables, template }: Answers, platform: Platform, questions: Question[]): Finding[] {
  const { info, templates } = platform;
  const known = questions.map(({ variable }) => variable);
  const owner = template && templates ? 'The template' : `The ${info.id} platform`;
  return Object.keys(variables)
    .filter((name) => !known.includes(name) && !info.questions.some(({ variable }) => variable === name))
    .map((name) => {
      const key = FORM_KEYS.find((one) => one === name.split('.')[0]);
      if (key)
        return [
          VARIABLE_PREFIX + name,
          `"${key}" is not a variable. Give it as a key of the answers file, or with its own flag.`,
        ];
      const hint = suggestion(name, [...known, ...ANSWER_KEYS]) || ` It has: ${known.join(', ')}.`;
      return [VARIABLE_PREFIX + name, `${owner} has no variable ${JSON.stringify(name)}.${hint}`];
    });
}

async function variableFindings(answers: Answers, platform: Platform, questions: Question[]): Promise<Finding[]> {
  const { variables } = answers;
  const asked = questions.filter((question) => isAsked(question, questions, variables));
  const general = await Promise.all(
    asked.map(async (question): Promise<Finding> => [
      VARIABLE_PREFIX + question.variable,
      await variableProblem(question, variables[question.variable]),
    ]),
  );
  const applies = ({ field }: FieldProblem): boolean =>
    !answers.template ||
    !field.startsWith(VARIABLE_PREFIX) ||
    asked.some(
      ({ variable, section }) =>
        field === VARIABLE_PREFIX + variable && (section === 'account' || Boolean(variables[variable])),
    );
  const own = platform.problems(answers).filter(applies);
  const redact = masker(questions.flatMap(({ secret, variable }) => (secret ? (variables[variable] ?? []) : [])));
  return [...general, ...own.map(({ field, message }): Finding => [field, redact(message)])];
}

async function templateFindings(answers: Answers, platform: Platform, found: Finding[]): Promise<Finding[]> {
  const { templates, info } = platform;
  if (!templates || !(answers.template || info.questions.some(({ section }) => section === 'template'))) return [];
  // Some of a template's values are worked out from the account.
  const account = accountQuestions(info).map(({ variable }) => VARIABLE_PREFIX + variable);
  if (found.some(([field, message]) => message && account.includes(field))) return [];
  const { templateProblems } = await import('../platforms/cloud/manifests.ts');
  const redact = masker(Object.values(await secretsOf(answers)));
  return (await templateProblems(platform, answers)).map(({ field, message }) => [field, redact(message)]);
}

/** Where the manifests cannot be made yet, the dry run finds these. */
async function patchFindings(answers: Answers, platform: Platform, found: Finding[]): Promise<Finding[]> {
  if (!answers.patches || found.some(([, message]) => message)) return [];
  const objects = await platform.manifests(answers).catch(() => undefined);
  return objects ? unmatchedPatches(objects, answers).map(asFinding) : [];
}

async function findings(answers: Answers): Promise<Finding[]> {
  const platform = findPlatform(answers.platform);
  if (!platform) return [['platform', unknownPlatform(answers.platform)]];
  const shape = shapeFindings(answers, platform);
  let questions: Question[];
  try {
    questions = await questionsFor(answers);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const account = accountQuestions(platform.info);
    return [...shape, ['template', messageOf(error)], ...(await variableFindings(answers, platform, account))];
  }
  const found = [
    ...shape,
    ...(await addonProblems(answers, platform)).map(asFinding),
    ...(await clusterKeyProblems(answers, platform)).map(asFinding),
    ...(await poolVariableProblems(answers, platform)).map(asFinding),
    ...unknownVariables(answers, platform, questions),
    ...(await variableFindings(answers, platform, questions)),
  ];
  return [
    ...found,
    ...(await templateFindings(answers, platform, found)),
    ...(await patchFindings(answers, platform, found)),
  ];
}

/** The first problem of each field that has one. */
export async function problemsOf(answers: Answers): Promise<FieldProblem[]> {
  const problems: FieldProblem[] = [];
  const all: Finding[] = [['name', nameProblem(answers.name)], ...(await findings(answers))];
  for (const [field, message] of all) {
    if (message && !problems.some((found) => found.field === field)) problems.push({ field, message });
  }
  return problems;
}

/** The problems of the answers that signing in needs. */
export async function accountProblems(answers: Answers): Promise<FieldProblem[]> {
  const account = accountQuestions(findPlatform(answers.platform)?.info);
  // Signing in is how a thumbprint comes to be shown.
  const needed = account.filter(({ kind, variable }) => kind !== 'approval' || variable in answers.variables);
  const fields = ['platform', ...needed.map(({ variable }) => VARIABLE_PREFIX + variable)];
  return (await problemsOf({ ...answers, template: undefined, patches: undefined })).filter(({ field }) =>
    fields.includes(field),
  );
}
