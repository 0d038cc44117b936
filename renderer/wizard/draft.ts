import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Answers, SecretStorage } from '../../shared/common/answers.ts';
import { readCount, type CountRange } from '../../shared/common/counts.ts';
import type { Failure } from '../../shared/common/errors.ts';
import { ownValue } from '../../shared/common/maps.ts';
import { CLUSTER_KEYS, type PlatformInfo } from '../../shared/common/platforms.ts';
import { useApp } from '../state/app.ts';
import { call } from '../state/bridge.ts';
import { navigate } from '../state/route.ts';
import { offerUndo } from '../state/toasts.ts';
import { fieldOf, type Step, stepWith } from './steps.ts';
import { withoutTypedSecrets, type Draft } from './stored-draft.ts';

const BLANK: Draft = { step: 'Platform', questions: [], refused: [], loads: 0 };

/** What has been entered so far. It outlasts Back, a visit to another screen and a reload. */
export const useDraft = create<Draft>()(
  persist(() => BLANK, {
    name: 'draft',
    storage: createJSONStorage(() => sessionStorage),
    partialize: withoutTypedSecrets,
  }),
);

export function openWizard(): void {
  const platform = useApp.getState().info?.platforms[0];
  if (!platform) return;
  if (!useDraft.getState().answers) choosePlatform(platform);
  navigate({ screen: 'wizard' });
}

export function discardDraft(): void {
  useDraft.setState(BLANK, true);
}

function hasTyping(draft: Draft): boolean {
  const all = [draft, ...Object.values(draft.others ?? {})];
  const keys = ['name', 'hosts', 'pools', 'zones', ...CLUSTER_KEYS] as const;
  return all.some(
    ({ answers }) => keys.some((key) => answers?.[key]) || Object.keys(answers?.variables ?? {}).length > 0,
  );
}

/** A cloud's form is long, so one click must not lose it for good. */
export function replaceDraft(next: Draft, title = 'Your earlier answers are replaced'): void {
  const draft = useDraft.getState();
  useDraft.setState({ ...next, loads: draft.loads + 1 }, true);
  if (!hasTyping(draft)) return;
  offerUndo(title, () => {
    replaceDraft(draft);
    openWizard();
  });
}

export const cancelDraft = (): void => replaceDraft(BLANK, 'Your answers are discarded');

export function goToStep(step: Step, { isBlocked = false } = {}): void {
  useDraft.setState({ step, isBlocked, loadFailure: undefined });
}

/** For a page that has awaited the engine: the user may have gone back or cancelled meanwhile. */
export function goOn(from: Step, to: Step): void {
  if (useDraft.getState().step === from) goToStep(to);
}

/** Each platform keeps its own answers, since an arrow key chooses every platform that it passes. */
export function choosePlatform({ id, defaults, questions: asked }: PlatformInfo): void {
  useDraft.setState(({ answers, questions, counts, others: before }) => {
    const others = { ...before, ...(answers && { [answers.platform]: { answers, questions, counts } }) };
    const earlier = ownValue(others, id);
    return {
      answers: { ...(earlier?.answers ?? defaults), name: answers?.name ?? '' },
      // A provider that was added again under its name may ask for other things.
      questions: earlier?.answers?.template ? earlier.questions : asked,
      counts: earlier?.counts,
      others: Object.fromEntries(Object.entries(others).filter(([platform]) => platform !== id)),
      refused: [],
    };
  });
}

export function chooseStorage(storage: SecretStorage): void {
  useDraft.setState({ storage });
}

export function changeAnswers(change: Partial<Answers>): void {
  useDraft.setState(({ answers, counts, refused }) => ({
    answers: answers && { ...answers, ...change },
    counts: Object.fromEntries(Object.entries(counts ?? {}).filter(([field]) => !(field in change))),
    refused: refused.filter(({ field }) => !((field.split('.')[0] ?? '') in change)),
  }));
}

export function nameVersion(kubernetesVersion: string): void {
  const { answers, versionNamedFor = [] } = useDraft.getState();
  if (!answers || answers.kubernetesVersion === kubernetesVersion) return;
  changeAnswers({ kubernetesVersion });
  useDraft.setState({ versionNamedFor: [...new Set([...versionNamedFor, answers.platform])] });
}

/** Takes the version from the machines' image, unless the user has named one. */
export async function followImage(): Promise<void> {
  const { answers, versionNamedFor } = useDraft.getState();
  if (!answers || versionNamedFor?.includes(answers.platform)) return;
  const found = await call('answers.version', answers);
  if (found.ok && useDraft.getState().answers === answers) changeAnswers({ kubernetesVersion: found.value });
}

export function typeCount(field: 'controlPlanes' | 'workers', text: string, range: CountRange): void {
  const count = readCount(text, range);
  if (count !== undefined) changeAnswers({ [field]: count });
  useDraft.setState(({ counts }) => ({ counts: { ...counts, [field]: text } }));
}

/** An empty value takes the answer away, unless it is meant: a template can need a variable that is set but empty. */
export function changeVariables(change: Record<string, string>, { keepEmpty = false } = {}): void {
  const { answers, refused } = useDraft.getState();
  if (!answers) return;
  const variables = Object.entries({ ...answers.variables, ...change }).filter(
    ([name]) => keepEmpty || change[name] !== '',
  );
  const changed = Object.keys(change).map((variable) => `variables.${variable}`);
  useDraft.setState({
    answers: { ...answers, variables: Object.fromEntries(variables) },
    refused: refused.filter(({ field }) => !changed.includes(field)),
  });
}

/** Hands the typed secrets to the main process, so that a reload keeps them and the page does not. */
export async function holdSecrets(answers: Answers): Promise<void> {
  const held = await call('answers.hold', answers);
  if (held.ok && useDraft.getState().answers === answers)
    useDraft.setState({ answers: { ...answers, variables: held.value } });
}

/** Takes the template's questions, and drops the answers that it does not use. Resolves to any failure. */
export async function chooseTemplate(given: Answers, template: string | undefined): Promise<Failure | undefined> {
  const asked = await call('answers.questions', { ...given, template });
  if (!asked.ok) return asked.failure;
  const questions = asked.value;
  const draft = useDraft.getState();
  const { answers } = draft;
  if (answers?.platform !== given.platform) return undefined;
  const kept = Object.entries(answers.variables).filter(([name]) => questions.some((one) => one.variable === name));
  // A version that came from an image would count as named, and a template may have its own.
  const { defaults = answers } = useApp.getState().info?.platforms.find(({ id }) => id === answers.platform) ?? {};
  const { kubernetesVersion } = draft.versionNamedFor?.includes(answers.platform) ? answers : defaults;
  const next = {
    ...draft,
    answers: { ...answers, kubernetesVersion, template, variables: Object.fromEntries(kept) },
    questions,
    refused: [],
  };
  if (kept.length < Object.keys(answers.variables).length)
    replaceDraft(next, 'Answers that this template does not use are dropped');
  else useDraft.setState(next);
  return undefined;
}

export async function loadAnswers(): Promise<void> {
  const result = await call('answers.load', undefined);
  if (!result.ok) useDraft.setState({ loadFailure: result.failure });
  else if (!result.value) return;
  else {
    const { answers, questions, namesVersion } = result.value;
    const step = stepWith(questions.map(fieldOf), questions);
    replaceDraft({ ...BLANK, step, answers, questions, versionNamedFor: namesVersion ? [answers.platform] : [] });
  }
  openWizard();
}
