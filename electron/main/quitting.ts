import { app, dialog, type BrowserWindow, type Event } from 'electron';
import { describeRun } from '../../shared/common/operations.ts';
import { isActive } from '../../shared/common/runs.ts';
import type { OwnRuns } from './own-runs.ts';

const LATER = 'You can pick up cancelled work later. Ready clusters, and whatever is in a cloud, keep running.';

/**
 * No way out of the app abandons a run: closing and quitting ask first, a signal does not ask, and each waits for
 * clean-up. Call it once the app is ready, because until then Chromium replaces signal handlers with its own.
 */
export function guardQuitting(window: BrowserWindow, runs: OwnRuns): void {
  let phase: 'open' | 'asking' | 'leaving' = 'open';

  async function cancelAndQuit(): Promise<void> {
    phase = 'leaving';
    await runs.close();
    app.quit();
  }

  async function ask(): Promise<void> {
    phase = 'asking';
    if (await confirmQuit(window, runs)) await cancelAndQuit();
    else if (phase === 'asking') phase = 'open';
  }

  function holdWhileBusy(event: Event): void {
    if (runs.isIdle) return;
    event.preventDefault();
    if (phase === 'open') void ask();
  }

  window.on('close', holdWhileBusy);
  app.on('before-quit', holdWhileBusy);
  app.on('window-all-closed', () => app.quit());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void cancelAndQuit());
}

async function confirmQuit(window: BrowserWindow, runs: OwnRuns): Promise<boolean> {
  const work = runs.snapshots.filter((run) => isActive(run.status)).map((run) => `${describeRun(run)}.`);
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    title: 'Quit Slipway?',
    message: 'Slipway is still working. Cancel and quit?',
    detail: [...work, '', LATER].join('\n'),
    buttons: ['Keep Working', 'Cancel and Quit'],
    defaultId: 0,
    cancelId: 0,
    noLink: true,
  });
  return response === 1;
}
