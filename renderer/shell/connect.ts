import type { ClusterSummary } from '../../shared/common/clusters.ts';
import type { Failure } from '../../shared/common/errors.ts';
import type { MenuCommand } from '../../shared/common/menu.ts';
import { describeOutcome } from '../../shared/common/operations.ts';
import { isActive, type RunSnapshot } from '../../shared/common/runs.ts';
import { askToRestore } from '../operations/dialogs.ts';
import { askForSupportBundle, showAbout, showShortcuts } from '../help/dialogs.ts';
import { forgetModels, openAddModel, showModels } from '../models/navigation.ts';
import { receiveModelRuns } from '../models/runs.ts';
import { refreshInfo, useApp } from '../state/app.ts';
import { subscribe } from '../state/bridge.ts';
import { endedSince } from '../state/ended-runs.ts';
import { goHome, openRun, showHistory, useRoute, type Route } from '../state/route.ts';
import { receiveSettings, showSettings } from '../state/settings.ts';
import { dismissToastAbout, showToast } from '../state/toasts.ts';
import { loadAnswers, openWizard, useDraft } from '../wizard/draft.ts';
import { hasDraft, putDraftAside, reopenDraft } from '../wizard/submitted.ts';

const MENU_ACTIONS: Record<MenuCommand, () => unknown> = {
  'new-cluster': openWizard,
  'add-model': openAddModel,
  'load-answers': loadAnswers,
  restore: askToRestore,
  'show-clusters': goHome,
  'show-models': showModels,
  'show-history': showHistory,
  'show-settings': showSettings,
  'show-shortcuts': showShortcuts,
  'support-bundle': askForSupportBundle,
  'show-about': showAbout,
};

/** Fills the app's store from the main process and keeps it so, for the life of the page. */
export function connect(): void {
  const fail = (failure: Failure): void => useApp.setState({ failure });
  void refreshInfo();
  subscribe('clusters', undefined, receiveClusters, fail);
  subscribe('ownRuns', undefined, receiveRuns, fail);
  subscribe('modelRuns', undefined, receiveModelRuns, fail);
  subscribe('settings', undefined, receiveSettings);
  subscribe('menu', undefined, (command) => MENU_ACTIONS[command]());
  // A toast's Details leads to the cluster's latest run, so the toast must close when a newer run replaces its own.
  useApp.subscribe(({ ownRuns = [] }, before) => {
    for (const { id } of before.ownRuns ?? []) if (!ownRuns.some((run) => run.id === id)) dismissToastAbout(id);
  });
  useRoute.subscribe(({ route }) => dismissToastAbout(runShownBy(route)));
}

function runShownBy(route: Route): string | undefined {
  if (route.screen === 'run') return useApp.getState().ownRuns?.find(({ cluster }) => cluster === route.name)?.id;
  return 'id' in route ? route.id : undefined;
}

function receiveClusters(clusters: ClusterSummary[]): void {
  useApp.setState({ clusters });
  forgetModels(({ target }) => 'cluster' in target && !clusters.some(({ name }) => name === target.cluster));
}

function receiveRuns(ownRuns: RunSnapshot[]): void {
  const before = useApp.getState().ownRuns;
  useApp.setState({ ownRuns });
  if (!before) return leaveSubmittedDraft(ownRuns);
  for (const run of endedSince(before, ownRuns)) announce(run);
}

/** A page that reloads just after Create still has the wizard open, while the main process has the run. */
function leaveSubmittedDraft(ownRuns: RunSnapshot[]): void {
  const name = useDraft.getState().answers?.name;
  const run = ownRuns.find(
    ({ cluster, operation, status }) => cluster === name && operation === 'create' && isActive(status),
  );
  if (!run) return;
  openRun(run.cluster);
  putDraftAside(run);
}

/** Tells of an outcome that the screen is not already showing. */
function announce(run: RunSnapshot): void {
  const { route } = useRoute.getState();
  const isShown = route.screen === 'run' && route.name === run.cluster;
  if (isShown && run.failure?.problems && hasDraft(run)) return reopenDraft(run);
  // A cluster that was only forgotten must not be called deleted. Its own screen says what is left.
  if (run.status === 'cancelled' || isShown || run.result?.setAside) return;
  const title = describeOutcome(run);
  const action = { label: 'Details', run: () => openRun(run.cluster) };
  showToast(
    run.status === 'succeeded'
      ? { tone: 'good', title }
      : { tone: 'bad', title, detail: run.failure?.message, action, about: run.id },
  );
}
