import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Answers, SecretStorage } from '../../shared/answers.ts';
import type { Failure } from '../../shared/errors.ts';
import type { PlatformInfo } from '../../shared/platforms.ts';
import { useApp } from '../state/app.ts';
import { call } from '../state/bridge.ts';
import { navigate } from '../state/route.ts';
import { isAboutAccount, type Step } from './steps.ts';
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

export function goToStep(step: Step, { isBlocked = false } = {}): void {
  useDraft.setState({ step, isBlocked, loadFailure: undefined });
}

/** For a page that asked the engine first: the user may have gone back or cancelled meanwhile. */
export function goOn(from: Step, to: Step): void {
  if (useDraft.getState().step === from) goToStep(to);
}

export function choosePlatform({ defaults, questions }: PlatformInfo): void {
  useDraft.setState(({ answers }) => ({ answers: { ...defaults, name: answers?.name ?? '' }, questions, refused: [] }));
}

export function chooseStorage(storage: SecretStorage): void {
  useDraft.setState({ storage });
}

export function changeAnswers(change: Partial<Answers>): void {
  useDraft.setState(({ answers, refused }) => ({
    answers: answers && { ...answers, ...change },
    refused: refused.filter(({ field }) => !(field in change)),
  }));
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

/** Takes the template's questions, and drops the answers that it has no use for. Gives why it cannot be used. */
export async function chooseTemplate(given: Answers, template: string | undefined): Promise<Failure | undefined> {
  const asked = await call('answers.questions', { ...given, template });
  if (!asked.ok) return asked.failure;
  const questions = asked.value;
  useDraft.setState(({ answers }) => {
    if (answers?.platform !== given.platform) return {};
    const kept = Object.entries(answers.variables).filter(([name]) => questions.some((one) => one.variable === name));
    return { answers: { ...answers, template, variables: Object.fromEntries(kept) }, questions, refused: [] };
  });
  return undefined;
}

export async function loadAnswers(): Promise<void> {
  const result = await call('answers.load', undefined);
  if (!result.ok) useDraft.setState({ loadFailure: result.failure });
  else if (!result.value) return;
  else {
    const { answers, questions } = result.value;
    const step = questions.some(isAboutAccount) ? 'Account' : 'Details';
    useDraft.setState(({ loads }) => ({ ...BLANK, step, answers, questions, loads: loads + 1 }), true);
  }
  openWizard();
}
