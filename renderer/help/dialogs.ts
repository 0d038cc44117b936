import { create } from 'zustand';

type HelpDialog = { dialog: 'about' } | { dialog: 'shortcuts' } | { dialog: 'support'; name: string | undefined };

export const useHelpDialog = create<{ open?: HelpDialog }>(() => ({}));

export const showAbout = (): void => useHelpDialog.setState({ open: { dialog: 'about' } });
export const showShortcuts = (): void => useHelpDialog.setState({ open: { dialog: 'shortcuts' } });
export const askForSupportBundle = (name?: string): void =>
  useHelpDialog.setState({ open: { dialog: 'support', name } });
export const closeHelpDialog = (): void => useHelpDialog.setState({ open: undefined });
