// From what the user wrote to answers. The first of these wins: the draft, the environment, the keychain.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { type Answers, ANSWERS_VERSION, type FieldProblem } from '../../shared/answers.ts';
import { isAsked, type PlatformInfo, type Question } from '../../shared/platforms.ts';
import { findPlatform, PLATFORMS } from '../platforms/index.ts';
import type { Platform } from '../platforms/platform.ts';
import { type Draft, type Given, refuseOtherVersion, VARIABLE_PREFIX } from './draft.ts';
import { fromEnvironment } from './environment.ts';
import { accountProblems, problemsOf, refuseProblems, withoutBlanks } from './problems.ts';
import { questionsFor } from './questions.ts';

export interface ResolveOptions {
  /** Lets answers be missing, for a form that then asks for them. */
  lenient?: boolean;
  /** Minds only what signing in needs. */
  accountOnly?: boolean;
  /** Whether a missing secret is looked for in the keychain. It is, by default. */
  keychain?: boolean;
  /** Asks for a secret that is nowhere else, once nothing else is wrong. */
  ask?: (question: Question) => Promise<string>;
  /** Hears what the user should know about where an answer came from. */
  notice?: (message: string) => void;
}

/** What clusterctl calls our top-level answers. */
const CLUSTERCTL_NAMES = {
  kubernetesVersion: 'KUBERNETES_VERSION',
  controlPlanes: 'CONTROL_PLANE_MACHINE_COUNT',
  workers: 'WORKER_MACHINE_COUNT',
};

/** `1.34.3` and `v1.34` both mean `v1.34.3`, if that is on offer. */
function fullVersion(given: string, { kubernetesVersions, cloud }: PlatformInfo): string {
  const wanted = given.startsWith('v') ? given : `v${given}`;
  const offered = kubernetesVersions.find((one) => one === wanted || one.replace(/\.\d+$/, '') === wanted);
  return offered ?? (cloud && /^\d+\.\d+\./.test(given) ? wanted : given);
}

function pathOf(given: Given | undefined): string | undefined {
  const text = given?.text.trim();
  return text ? resolve(given?.folder ?? '.', text.replace(/^~(?=$|\/)/, homedir)) : undefined;
}

function variablesOf(draft: Draft): Record<string, string> {
  const given = [...draft].filter(([field]) => field.startsWith(VARIABLE_PREFIX));
  return Object.fromEntries(given.map(([field, { text }]) => [field.slice(VARIABLE_PREFIX.length), text]));
}

/** Someone who gives a certificate has chosen to sign in with one, unless they also give what the default needs. */
function inferChoices(draft: Draft, questions: Question[]): void {
  for (const decider of questions.filter(({ kind }) => kind === 'choice').toReversed()) {
    const field = VARIABLE_PREFIX + decider.variable;
    if (draft.has(field)) continue;
    const answered = questions.filter(
      ({ variable, when }) => when?.variable === decider.variable && draft.get(VARIABLE_PREFIX + variable)?.text,
    );
    const fit = (value: string | undefined): number =>
      answered.filter(({ when }) => when?.is.includes(value ?? '')).length;
    const candidates = [decider.default, ...(decider.choices ?? []).map(({ value }) => value)];
    const [best] = candidates.toSorted((one, other) => fit(other) - fit(one));
    if (best !== undefined && best !== decider.default) draft.set(field, { text: best, place: field });
  }
}

function addEnvironment(draft: Draft, platform: Platform, questions: Question[], environment: NodeJS.ProcessEnv): void {
  const names = platform.cloud ? questions.map(({ variable }) => variable) : platform.environmentVariables;
  const wanted = [
    ...names.map((name) => [VARIABLE_PREFIX + name, name] as const),
    ...(platform.cloud ? Object.entries(CLUSTERCTL_NAMES) : []),
  ];
  for (const [field, name] of wanted) {
    const found = fromEnvironment(name, platform, environment);
    if (found && !draft.has(field)) draft.set(field, found);
  }
  for (const { variable } of questions.filter(({ section }) => draft.has('template') && section !== 'account')) {
    const field = VARIABLE_PREFIX + variable;
    if (environment[variable] === '' && !draft.has(field)) draft.set(field, { text: '', place: `$${variable}` });
  }
}

function answersOf(draft: Draft, info: PlatformInfo, questions: Question[]): Answers {
  const textOf = (field: string): string | undefined => draft.get(field)?.text;
  const count = (field: 'controlPlanes' | 'workers'): number => {
    const text = textOf(field);
    if (text === undefined) return info.defaults[field];
    return /^\d+$/.test(text) ? Number(text) : Number.NaN;
  };
  const variables = variablesOf(draft);
  for (const { variable } of questions.filter(({ kind }) => kind === 'file' || kind === 'folder')) {
    const path = pathOf(draft.get(VARIABLE_PREFIX + variable));
    if (path) variables[variable] = path;
  }
  return withoutBlanks({
    version: ANSWERS_VERSION,
    name: textOf('name') ?? '',
    platform: textOf('platform') ?? info.id,
    kubernetesVersion: fullVersion(textOf('kubernetesVersion') ?? info.defaults.kubernetesVersion, info),
    controlPlanes: count('controlPlanes'),
    workers: count('workers'),
    template: pathOf(draft.get('template')),
    variables,
  });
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

/** Fills in the environment's variables, the keychain's secrets and the defaults, and refuses any problem. */
export async function resolveDraft(
  given: Draft,
  environment: NodeJS.ProcessEnv = process.env,
  { lenient, accountOnly, keychain = true, ask, notice }: ResolveOptions = {},
): Promise<Answers> {
  const draft = new Map(given);
  refuseOtherVersion(draft);
  const platform = findPlatform(draft.get('platform')?.text ?? '') ?? PLATFORMS[0];
  // `problemsOf` says why a template cannot be read.
  const questions = await questionsFor({ platform: platform.info.id, template: pathOf(draft.get('template')) }).catch(
    () => platform.info.questions,
  );
  // Twice, so that what the user wrote decides before whatever their shell happens to export.
  inferChoices(draft, questions);
  addEnvironment(draft, platform, questions, environment);
  inferChoices(draft, questions);
  for (const message of noticesAbout(given, draft, questions)) notice?.(message);

  const current = (): Answers => answersOf(draft, platform.info, questions);
  const isMissing = ({ field }: FieldProblem): boolean => field.startsWith(VARIABLE_PREFIX) && !draft.get(field)?.text;
  const missingSecrets = (problems: FieldProblem[]): Question[] =>
    questions.filter(
      ({ secret, variable }) =>
        secret && problems.filter(isMissing).some(({ field }) => field === VARIABLE_PREFIX + variable),
    );

  const check = accountOnly ? accountProblems : problemsOf;
  let problems = await check(current());
  if (keychain && missingSecrets(problems).length > 0) {
    const { recallAccount } = await import('../credentials/accounts.ts');
    for (const [variable, text] of Object.entries(await recallAccount(current()))) {
      if (draft.get(VARIABLE_PREFIX + variable)?.text) continue;
      draft.set(VARIABLE_PREFIX + variable, { text, place: `${variable} in the keychain` });
      notice?.(`${variable} comes from the keychain.`);
    }
    problems = await check(current());
  }
  if (ask && problems.length > 0 && missingSecrets(problems).length === problems.length) {
    for (const question of missingSecrets(problems)) {
      draft.set(VARIABLE_PREFIX + question.variable, { text: await ask(question), place: question.variable });
    }
    problems = await check(current());
  }

  const refused = problems.filter((problem) => !(lenient && isMissing(problem)));
  refuseProblems(
    refused,
    (field) => draft.get(field)?.place ?? field.replace(VARIABLE_PREFIX, ''),
    refused.some(isMissing)
      ? 'Export what is missing, or, unless it is a secret, give it in the answers file or with --set NAME=VALUE.'
      : undefined,
  );
  return current();
}
