// Answers that the user has not written: from environment variables first, and then from clusterctl's configuration file.
import { ownValue, withoutEmpty } from '../../../shared/common/maps.ts';
import type { Question } from '../../../shared/common/platforms.ts';
import type { AccountAccess, Platform } from '../platforms/platform.ts';
import { type ClusterctlConfig, readClusterctlConfig } from './clusterctl-config.ts';
import { type Draft, type Given, VARIABLE_PREFIX } from './draft.ts';
import { CLUSTERCTL_NAMES } from '../../../shared/common/answers.ts';

export function variablesOf(draft: Draft): Record<string, string> {
  const given = [...draft].filter(([field]) => field.startsWith(VARIABLE_PREFIX));
  return Object.fromEntries(given.map(([field, { text }]) => [field.slice(VARIABLE_PREFIX.length), text]));
}

/** A variable's own name, then those that stand for it. */
function namesOf(variable: string, { account }: Platform): string[] {
  const aliases = Object.entries(account?.aliases ?? {}).filter(([, meant]) => meant === variable);
  return [variable, ...aliases.map(([alias]) => alias)];
}

/** An empty environment variable counts as unset. */
function fromEnvironment(variable: string, platform: Platform, environment: NodeJS.ProcessEnv): Given | undefined {
  for (const name of namesOf(variable, platform)) {
    const text = ownValue(environment, name);
    if (text) return { text, place: `$${name}` };
  }
  return undefined;
}

/** `find` may give an empty value, which counts only for a template's own variable. */
function addNamed(
  draft: Draft,
  platform: Platform,
  questions: Question[],
  find: (name: string) => Given | undefined,
): void {
  const names = platform.environmentVariables ?? questions.map(({ variable }) => variable);
  const wanted = [
    ...names.map((name) => [VARIABLE_PREFIX + name, name] as const),
    ...(platform.templates ? Object.entries(CLUSTERCTL_NAMES) : []),
  ];
  const mayBeEmpty = (name: string): boolean =>
    draft.has('template') && questions.some(({ variable, section }) => variable === name && section !== 'account');
  for (const [field, name] of wanted) {
    const isGiven = draft.has(field) || (field === 'workers' && draft.has('pools.0'));
    const found = isGiven ? undefined : find(name);
    if (found && (found.text || mayBeEmpty(name))) draft.set(field, found);
  }
}

/** Adds the answers that the settings of the cloud's own tools give, and returns them. */
async function addDiscovered(
  draft: Draft,
  discover: AccountAccess['discover'],
  questions: Question[],
  environment: NodeJS.ProcessEnv,
  placeOf: (variable: string) => string,
): Promise<Record<string, string>> {
  const discovered = (await discover?.(variablesOf(draft), environment)) ?? {};
  for (const { variable } of questions) {
    const [field, text] = [VARIABLE_PREFIX + variable, discovered[variable]];
    if (text && !draft.has(field)) draft.set(field, { text, place: placeOf(variable) });
  }
  return discovered;
}

/**
 * Someone who gives a certificate has chosen to sign in with one. `earlier` are the draft as it was before each further
 * source, such as their shell, added to it. The earlier source counts first, and a tie goes to the default.
 */
export function inferChoices(draft: Draft, earlier: Draft[], questions: Question[]): void {
  for (const decider of questions.filter(({ kind }) => kind === 'choice').toReversed()) {
    const field = VARIABLE_PREFIX + decider.variable;
    if (draft.has(field)) continue;
    const fit = (value: string | undefined, answers: Draft): number =>
      questions.filter(
        ({ variable, when }) =>
          when?.variable === decider.variable &&
          when.is.includes(value ?? '') &&
          answers.get(VARIABLE_PREFIX + variable)?.text,
      ).length;
    const [best] = [decider.default, ...(decider.choices ?? []).map(({ value }) => value)].toSorted(
      (one, other) => [...earlier, draft].map((answers) => fit(other, answers) - fit(one, answers)).find(Boolean) ?? 0,
    );
    if (best !== undefined && best !== decider.default) draft.set(field, { text: best, place: decider.variable });
  }
}

/** Fills the gaps in `draft`. Says which of its fields came from clusterctl's file, if there is one. */
export async function addFromEnvironment(
  draft: Draft,
  platform: Platform,
  questions: Question[],
  environment: NodeJS.ProcessEnv,
): Promise<{ config?: ClusterctlConfig; fromConfig: string[] }> {
  const { discover, login } = platform.account ?? {};
  const written = new Map(draft);
  addNamed(draft, platform, questions, (name) => {
    const empty = environment[name] === '' ? { text: '', place: `$${name}` } : undefined;
    return fromEnvironment(name, platform, environment) ?? empty;
  });
  const discovered = await addDiscovered(
    draft,
    discover,
    questions,
    environment,
    (one) => `${one} from the environment`,
  );
  const exported = new Map(draft);
  const config = platform.templates && (await readClusterctlConfig(environment));
  if (config) {
    const account = questions.filter(({ section }) => section === 'account').map(({ variable }) => variable);
    // One account's password must not complete another's sign-in.
    const isForAnother = config.contradicts(discovered, questions);
    addNamed(draft, platform, questions, (name) => {
      if (isForAnother && account.includes(name)) return undefined;
      return namesOf(name, platform).reduce<Given | undefined>((found, one) => found ?? config.get(one), undefined);
    });
    if (!account.some((variable) => discovered[variable])) {
      const both = { ...config.variables, ...environment };
      await addDiscovered(draft, discover, questions, both, (one) => `${one} from ${config.path}`);
    }
  }
  const fromConfig = [...draft.keys()].filter((field) => !exported.has(field));
  await addDiscovered(draft, login, questions, environment, (one) => `${one} from your login`);
  inferChoices(draft, [written, exported], questions);
  return { config, fromConfig };
}

/** Those of `names` that the environment has for the account in `answers`, or else clusterctl's file. */
export async function secretsInEnvironment(
  platform: Platform,
  answers: Record<string, string>,
  names: string[],
  environment: NodeJS.ProcessEnv,
): Promise<Record<string, string>> {
  async function heldIn(source: NodeJS.ProcessEnv): Promise<Record<string, string>> {
    const present = (find: (name: string) => string | undefined): Record<string, string> =>
      withoutEmpty(Object.fromEntries(names.map((name) => [name, find(name)])));
    const named = present((name) => fromEnvironment(name, platform, source)?.text);
    const discovered = await platform.account?.discover?.({ ...answers, ...named }, source);
    return present((name) => named[name] ?? discovered?.[name]);
  }
  const exported = await heldIn(environment);
  if (names.every((name) => exported[name])) return exported;
  const config = await readClusterctlConfig(environment);
  if (!config || config.contradicts(answers, platform.info.questions)) return exported;
  return { ...(await heldIn({ ...config.variables, ...environment })), ...exported };
}
