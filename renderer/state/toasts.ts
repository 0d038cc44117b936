import { UNSTABLE_ToastQueue as ToastQueue } from 'react-aria-components';

export interface ToastMessage {
  tone: 'good' | 'bad';
  title: string;
  detail?: string;
  action?: { label: string; run: () => void };
}

export const toasts = new ToastQueue<ToastMessage>({ maxVisibleToasts: 3 });

/** Good news leaves by itself; bad news stays until it is dismissed. */
export function showToast(message: ToastMessage): void {
  toasts.add(message, message.tone === 'good' ? { timeout: 5000 } : {});
}
