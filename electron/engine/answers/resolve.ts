// From what the user wrote to answers. The first of these wins: the draft, the environment, the keychain.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { type Answers, ANSWERS_VERSION, type FieldProblem } from '../../../shared/common/answers.ts';
import { isAsked, type Question } from '../../../shared/common/platforms.ts';
import { findPlatform, PLATFORMS } from '../platforms/index.ts';
import type { Platform } from '../platforms/platform.ts';
import { type Draft, type Given, refuseOtherVersion, VARIABLE_PREFIX } from './draft.ts';
import { clusterKeysIn, listIn, placeIn, shapeIn } from './lists.ts';
import { accountProblems, problemsOf, withoutBlanks } from './problems.ts';
import { refuseProblems } from '../../../shared/common/errors.ts';
import { withNodeFiles } from '../../../shared/common/node-files.ts';
import { questionsFor } from './questions.ts';
import { addFromEnvironment, variablesOf } from './environment.ts';

export interface ResolveOptions {
  /** Lets answers be missing, for a form that then asks for them. */
  lenient?: boolean;
  /** Checks only the answers that signing in needs. */
  accountOnly?: boolean;
  /** Lets a thumbprint be missing, for the checks to show. */
  approveLater?: boolean;
  /** Looks in the keychain for the account's secrets, when one is missing. */
  recall?: (answers: Answers) => Promise<Record<string, string>>;
  /** Asks for a secret that is nowhere else, once nothing else is wrong. */
  ask?: (question: Question) => Promise<string>;
  /** Called with what the user should know about where an answer came from. */
  notice?: (message: string) => void;
}

/** `1.34.3` and `v1.34` both mean `v1.34.3`, if that is on offer. */
function fullVersion(given: string, { info, machines }: Platform): string {
  const wanted = given.startsWith('v') ? given : `v${given}`;
  const offered = info.kubernetesVersions.find((one) => one === wanted || one.replace(/\.\d+$/, '') === wanted);
  return offered ?? (machines && /^\d+\.\d+\./.test(given) ? wanted : given);
}

function pathOf(given: Given | undefined): string | undefined {
  const text = given?.text.trim();
  return text ? resolve(given?.folder ?? '.', text.replace(/^~(?=$|\/)/, homedir)) : undefined;
}

function answersOf(draft: Draft, platform: Platform, questions: Question[]): Answers {
  const { info } = platform;
  const textOf = (field: string): string | undefined => draft.get(field)?.text;
  const variables = variablesOf(draft);
  for (const { variable } of questions.filter(({ kind }) => kind === 'file' || kind === 'folder')) {
    const path = pathOf(draft.get(VARIABLE_PREFIX + variable));
    if (path) variables[variable] = path;
  }
  const answers = withoutBlanks({
    version: ANSWERS_VERSION,
    name: textOf('name') ?? '',
    platform: textOf('platform') ?? info.id,
    kubernetesVersion: fullVersion(textOf('kubernetesVersion') ?? info.defaults.kubernetesVersion, platform),
    ...shapeIn(draft, info.defaults),
    addons: listIn(draft, 'addons', (entry) => ({ name: textOf(`${entry}.name`) ?? '' })),
    ...clusterKeysIn(draft),
    template: pathOf(draft.get('template')),
    variables,
  });
  return withNodeFiles(answers, ({ field }) => pathOf(draft.get(field)) ?? '');
}

function noticesAbout(given: Draft, draft: Draft, questions: Question[]): string[] {
  return questions.flatMap((question) => {
    const { variable, secret, when } = question;
    const { text, place, folder } = given.get(VARIABLE_PREFIX + variable) ?? {};
    if (!text) return [];
    if (!isAsked(question, questions, variablesOf(draft)))
      return [`${place}: ${variable} is ignored. It applies when ${when?.variable} is ${when?.is.join(' or ')}.`];
    const exposure = folder === undefined ? 'Other users can see a command line' : 'An answers file should hold none';
    return secret ? [`${place}: ${variable} is a secret. ${exposure}, so export it instead.`] : [];
  });
}

/** Fills in the environment's and clusterctl's variables, the keychain's secrets and the defaults, and refuses any problem. */
export async function resolveDraft(
  given: Draft,
  environment: NodeJS.ProcessEnv = process.env,
  { lenient, accountOnly, approveLater, recall, ask, notice }: ResolveOptions = {},
): Promise<Answers> {
  const draft = new Map(given);
  refuseOtherVersion(draft);
  const platform = findPlatform(draft.get('platform')?.text ?? '') ?? PLATFORMS[0];
  // `problemsOf` says why a template cannot be read.
  const questions = await questionsFor({ platform: platform.info.id, template: pathOf(draft.get('template')) }).catch(
    () => platform.info.questions,
  );
  const { config, fromConfig } = await addFromEnvironment(draft, platform, questions, environment);
  if (fromConfig.length > 0)
    notice?.(`From ${config?.path}: ${fromConfig.map((field) => field.replace(VARIABLE_PREFIX, '')).join(', ')}.`);
  for (const message of noticesAbout(given, draft, questions)) notice?.(message);

  const current = (): Answers => answersOf(draft, platform, questions);
  const isMissing = ({ field }: FieldProblem): boolean => field.startsWith(VARIABLE_PREFIX) && !draft.get(field)?.text;
  const lacking = (problems: FieldProblem[]): Question[] =>
    questions.filter(({ variable }) =>
      problems.some((problem) => problem.field === VARIABLE_PREFIX + variable && isMissing(problem)),
    );
  const lacksOnly = (problems: FieldProblem[], wanted: (question: Question) => unknown): boolean =>
    lacking(problems).filter(wanted).length === problems.length;
  const isSecret = ({ secret }: Question): boolean => secret === true;
  const comesLater = ({ kind }: Question): boolean => approveLater === true && kind === 'approval';

  const check = accountOnly ? accountProblems : problemsOf;
  let problems = await check(current());
  if (recall && lacking(problems).some(isSecret)) {
    for (const [variable, text] of Object.entries(await recall(current()))) {
      if (draft.get(VARIABLE_PREFIX + variable)?.text) continue;
      draft.set(VARIABLE_PREFIX + variable, { text, place: `${variable} in the keychain` });
      notice?.(`${variable} comes from the keychain.`);
    }
    problems = await check(current());
  }
  if (ask && lacking(problems).some(isSecret) && lacksOnly(problems, (one) => isSecret(one) || comesLater(one))) {
    for (const question of lacking(problems).filter(isSecret)) {
      draft.set(VARIABLE_PREFIX + question.variable, { text: await ask(question), place: question.variable });
    }
    problems = await check(current());
  }
  if (lacksOnly(problems, comesLater)) return current();

  const refused = problems.filter((problem) => !(lenient && isMissing(problem)));
  refuseProblems(
    refused,
    (field) => placeIn(draft, field) ?? field.replace(VARIABLE_PREFIX, ''),
    refused.some(isMissing)
      ? 'Export what is missing, or, unless it is a secret, give it in the answers file or with --set NAME=VALUE.'
      : undefined,
  );
  return current();
}
