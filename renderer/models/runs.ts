import { create } from 'zustand';
import type { Failure } from '../../shared/common/errors.ts';
import type { ModelRef } from '../../shared/common/models/views.ts';
import { describeOutcome } from '../../shared/common/operations.ts';
import type { RequestBody } from '../../shared/common/requests.ts';
import type { RunSnapshot } from '../../shared/common/runs.ts';
import { useSubmit } from '../forms/use-submit.ts';
import { attempt, call } from '../state/bridge.ts';
import { endedSince } from '../state/ended-runs.ts';
import { navigate, useRoute } from '../state/route.ts';
import { showToast } from '../state/toasts.ts';
import { forgetModels, isSameModel } from './navigation.ts';

/** The runs that this app started on models, oldest first. `inDialog` is the one that a dialog is showing. */
export const useModelRuns = create<{ runs?: RunSnapshot[]; inDialog?: string }>(() => ({}));

export function useModelRun(id: string | undefined): RunSnapshot | undefined {
  return useModelRuns(({ runs }) => runs?.find((run) => run.id === id));
}

export function showProgress({ id, model }: RunSnapshot): void {
  if (model) navigate({ screen: 'model-run', ref: { target: model.target, model: model.model }, id });
}

export function receiveModelRuns(runs: RunSnapshot[]): void {
  const before = useModelRuns.getState().runs;
  useModelRuns.setState({ runs });
  if (!before) return;
  for (const run of endedSince(before, runs)) announce(run);
}

/** Tells of an outcome that the screen is not already showing. */
function announce(run: RunSnapshot): void {
  const { id, model, operation, status } = run;
  if (model && operation === 'remove-model' && status === 'succeeded') forgetModels((ref) => isSameModel(ref, model));
  const { route } = useRoute.getState();
  const isShown = (route.screen === 'model-run' && route.id === id) || useModelRuns.getState().inDialog === id;
  if (isShown || status === 'cancelled') return;
  const title = describeOutcome(run);
  const action = { label: 'Details', run: () => showProgress(run) };
  if (status === 'succeeded') showToast({ tone: 'good', title, ...(operation === 'run-action' && { action }) });
  else showToast({ tone: 'bad', title, detail: run.failure?.message, action, about: id });
}

/** A call's reply can overtake the subscription. */
function adopt(run: RunSnapshot): void {
  useModelRuns.setState(({ runs = [] }) => (runs.some(({ id }) => id === run.id) ? {} : { runs: [...runs, run] }));
}

export function retryModelRun(id: string): Promise<void> {
  return attempt('run.retry', { id }, (run) => {
    adopt(run);
    showProgress(run);
  });
}

interface Starter {
  start: (request: RequestBody) => Promise<void>;
  isPending: boolean;
  /** Why the engine would not begin. Nothing was changed. */
  refusal: Failure | undefined;
}

export function useStarter(ref: ModelRef, onStarted: (run: RunSnapshot) => void): Starter {
  const { submit, isPending, refusal } = useSubmit();
  const start = (request: RequestBody): Promise<void> =>
    submit(call('run.start', { request: { ...request, ref } }), (run) => {
      adopt(run);
      onStarted(run);
    });
  return { start, isPending, refusal };
}
