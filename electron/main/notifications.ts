import { type BrowserWindow, Notification } from 'electron';
import { placeOf } from '../../shared/common/desktop.ts';
import { describeOutcome } from '../../shared/common/operations.ts';
import type { RunSnapshot } from '../../shared/common/runs.ts';
import { setting } from '../engine/settings/current.ts';
import type { OwnRuns } from './own-runs.ts';
import { newlyEnded, progressOf } from './run-progress.ts';
import { bringToFront, iconFile } from './window.ts';

const NO_PROGRESS = -1;

/** Keeps the taskbar's progress bar true, and tells of a long run's end while the user is elsewhere. */
export function reportRuns(window: BrowserWindow, runs: OwnRuns, signal: AbortSignal): void {
  let before: RunSnapshot[] = [];
  let shownProgress = NO_PROGRESS;
  // A notification that has been garbage-collected no longer gets its click event.
  const unread = new Set<Notification>();

  function notify(run: RunSnapshot): void {
    window.flashFrame(true);
    if (!Notification.isSupported()) return;
    // Never the cause: a lock screen shows this, and some desktops read it as markup.
    const body = run.failure?.step ? `It stopped at "${run.failure.step}".` : placeOf(run);
    const title = run.result?.setAside ? `${run.cluster} is forgotten, but not deleted` : describeOutcome(run);
    const notification = new Notification({ title, body, icon: iconFile() });
    unread.add(notification.on('click', () => window.isDestroyed() || bringToFront(window)));
    notification.show();
  }

  window.on('focus', () => {
    window.flashFrame(false);
    for (const notification of unread) notification.close();
    unread.clear();
  });
  runs.watch((now) => {
    if (window.isDestroyed()) return;
    const progress = progressOf(now) ?? NO_PROGRESS;
    if (progress !== shownProgress) window.setProgressBar((shownProgress = progress));
    if (setting('notifications') === 'on' && !window.isFocused()) newlyEnded(before, now).forEach(notify);
    before = now;
  }, signal);
}
