import { create } from 'zustand';
import type { SettingsState } from '../../shared/common/ipc/desktop.ts';
import { navigate } from './route.ts';
import { showToast } from './toasts.ts';

export const useSettings = create<SettingsState>(() => ({ values: {}, authorities: [] }));

export const showSettings = (): void => navigate({ screen: 'settings' });

export function receiveSettings(state: SettingsState): void {
  const isNewFailure = state.failure && !useSettings.getState().failure;
  useSettings.setState(state, true);
  if (isNewFailure)
    showToast({
      tone: 'bad',
      title: 'Your settings cannot be read',
      detail: 'A proxy or a certificate authority that you set may not apply.',
      action: { label: 'Settings', run: showSettings },
    });
}
