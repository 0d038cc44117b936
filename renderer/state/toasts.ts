import { UNSTABLE_ToastQueue as ToastQueue } from 'react-aria-components/Toast';

export interface ToastMessage {
  tone: 'good' | 'bad';
  title: string;
  detail?: string;
  /** The id of the run that the toast is about. */
  about?: string;
  action?: { label: string; run: () => void };
}

export const toasts = new ToastQueue<ToastMessage>({ maxVisibleToasts: 3 });

const keyByRun = new Map<string, string>();

/** A success closes by itself, later if it has a button. A failure stays until it is dismissed. */
export function showToast(message: ToastMessage): void {
  const { tone, action, about } = message;
  const timeout = tone === 'bad' ? undefined : action ? 15_000 : 5000;
  const key = toasts.add(message, { timeout, onClose: () => about && keyByRun.delete(about) });
  if (about) keyByRun.set(about, key);
}

/** For one click that throws away what the user typed. */
export function offerUndo(title: string, undo: () => void): void {
  showToast({ tone: 'good', title, action: { label: 'Undo', run: undo } });
}

export function dismissToastAbout(run: string | undefined): void {
  const key = run && keyByRun.get(run);
  if (key) toasts.close(key);
}
