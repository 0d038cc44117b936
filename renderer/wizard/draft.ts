import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Answers } from '../../shared/answers.ts';
import type { Failure } from '../../shared/errors.ts';
import type { PlatformInfo } from '../../shared/platforms.ts';
import { useApp } from '../state/app.ts';
import { call } from '../state/bridge.ts';
import { navigate } from '../state/route.ts';

export const STEPS = ['Platform', 'Details', 'Checks', 'Review'] as const;
export type Step = (typeof STEPS)[number];

interface Draft {
  step: Step;
  /** Absent until the wizard is first opened. */
  answers?: Answers;
  /** Counts the files loaded, so that each starts the form afresh. */
  loads: number;
  loadFailure?: Failure;
}

const BLANK: Draft = { step: 'Platform', loads: 0 };

/** What has been entered so far. It outlasts Back, a visit to another screen and a reload. */
export const useDraft = create<Draft>()(
  persist(() => BLANK, { name: 'draft', storage: createJSONStorage(() => sessionStorage) }),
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

export function goToStep(step: Step): void {
  useDraft.setState({ step, loadFailure: undefined });
}

export function choosePlatform(platform: PlatformInfo): void {
  useDraft.setState(({ answers }) => ({ answers: { ...platform.defaults, name: answers?.name ?? '' } }));
}

export function changeAnswers(change: Partial<Answers>): void {
  useDraft.setState(({ answers }) => ({ answers: answers && { ...answers, ...change } }));
}

export function changeVariable(variable: string, value: string): void {
  const { [variable]: _previous, ...others } = useDraft.getState().answers?.variables ?? {};
  changeAnswers({ variables: value === '' ? others : { ...others, [variable]: value } });
}

export async function loadAnswers(): Promise<void> {
  const result = await call('answers.load', undefined);
  if (!result.ok) useDraft.setState({ loadFailure: result.failure });
  else if (!result.value) return;
  else useDraft.setState(({ loads }) => ({ step: 'Details', answers: result.value, loads: loads + 1 }), true);
  openWizard();
}
