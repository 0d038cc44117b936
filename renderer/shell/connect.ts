import type { Failure } from '../../shared/errors.ts';
import type { MenuCommand } from '../../shared/ipc.ts';
import { describeOutcome } from '../../shared/run-wording.ts';
import { isActive, type RunSnapshot } from '../../shared/runs.ts';
import { showModels } from '../models/navigation.ts';
import { receiveModelRuns } from '../models/runs.ts';
import { useApp } from '../state/app.ts';
import { call, subscribe } from '../state/bridge.ts';
import { goHome, openRun, useRoute } from '../state/route.ts';
import { showToast } from '../state/toasts.ts';
import { discardDraft, loadAnswers, openWizard, useDraft } from '../wizard/draft.ts';

const MENU_ACTIONS: Record<MenuCommand, () => unknown> = {
  'new-cluster': openWizard,
  'load-answers': loadAnswers,
  'show-clusters': goHome,
  'show-models': showModels,
};

/** Fills the app's store from the main process and keeps it so, for the life of the page. */
export function connect(): void {
  const fail = (failure: Failure): void => useApp.setState({ failure });
  void call('app.info', undefined).then((result) =>
    result.ok ? useApp.setState({ info: result.value }) : fail(result.failure),
  );
  subscribe('clusters', undefined, (clusters) => useApp.setState({ clusters }), fail);
  subscribe('ownRuns', undefined, receiveRuns, fail);
  subscribe('modelRuns', undefined, receiveModelRuns, fail);
  subscribe('menu', undefined, (command) => MENU_ACTIONS[command]());
}

function receiveRuns(ownRuns: RunSnapshot[]): void {
  const before = useApp.getState().ownRuns;
  useApp.setState({ ownRuns });
  if (!before) return leaveSubmittedDraft(ownRuns);
  const hadEnded = new Set(before.filter((run) => !isActive(run.status)).map((run) => run.id));
  for (const run of ownRuns) if (!isActive(run.status) && !hadEnded.has(run.id)) announce(run);
}

/** A page that reloads just after Create still has the wizard open, while the main process has the run. */
function leaveSubmittedDraft(ownRuns: RunSnapshot[]): void {
  const name = useDraft.getState().answers?.name;
  const run = ownRuns.find(
    ({ cluster, operation, status }) => cluster === name && operation === 'create' && isActive(status),
  );
  if (!run) return;
  openRun(run.cluster);
  discardDraft();
}

/** Tells of an outcome that the screen is not already showing. */
function announce(run: RunSnapshot): void {
  const { route } = useRoute.getState();
  if (run.status === 'cancelled' || (route.screen === 'run' && route.name === run.cluster)) return;
  const title = describeOutcome(run);
  const action = { label: 'Details', run: () => openRun(run.cluster) };
  showToast(
    run.status === 'succeeded' ? { tone: 'good', title } : { tone: 'bad', title, detail: run.failure?.message, action },
  );
}
