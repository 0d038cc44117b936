import { create } from 'zustand';
import type { ClusterSummary, MachinesSummary } from '../../shared/common/clusters.ts';

export type OperationDialog = 'scale' | 'upgrade' | 'renew' | 'move' | 'take-back' | 'backup' | 'credentials';

export interface DialogProps {
  cluster: ClusterSummary;
  machines: MachinesSummary;
}

export const useDialog = create<{ open?: { dialog: OperationDialog; name: string } | { dialog: 'restore' } }>(
  () => ({}),
);

export const openDialog = (dialog: OperationDialog, name: string): void =>
  useDialog.setState({ open: { dialog, name } });
export const askToRestore = (): void => useDialog.setState({ open: { dialog: 'restore' } });
export const closeDialog = (): void => useDialog.setState({ open: undefined });
