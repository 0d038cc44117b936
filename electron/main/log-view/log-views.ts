import { SlipwayError } from '../../../shared/common/errors.ts';
import type { LogPage } from '../../../shared/common/log-page.ts';
import { LogView } from './log-view.ts';

/** The log views that are on screen, by the ids that the page gave them. */
export class LogViews {
  readonly #open = new Map<string, LogView>();

  /** The view's lines are released when `signal` aborts. */
  open(id: string, emit: (page: LogPage) => void, signal: AbortSignal): LogView {
    const view = new LogView(emit);
    this.#open.set(id, view);
    signal.addEventListener('abort', () => this.#open.get(id) === view && this.#open.delete(id));
    return view;
  }

  get(id: string): LogView {
    const view = this.#open.get(id);
    if (view) return view;
    throw new SlipwayError('log-closed', 'That log is no longer open.', { remedy: 'Open it again.' });
  }
}
