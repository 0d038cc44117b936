import type { ReactNode } from 'react';
import { AboutDialog } from './AboutDialog.tsx';
import { useHelpDialog } from './dialogs.ts';
import { ShortcutsDialog } from './ShortcutsDialog.tsx';
import { SupportDialog } from './SupportDialog.tsx';

export function HelpDialogs(): ReactNode {
  const { open } = useHelpDialog();
  if (!open) return null;
  if (open.dialog === 'support') return <SupportDialog name={open.name} />;
  return open.dialog === 'about' ? <AboutDialog /> : <ShortcutsDialog />;
}
