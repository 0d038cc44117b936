import {
  Archive,
  ArrowRightLeft,
  CircleArrowUp,
  KeyRound,
  PackagePlus,
  Scaling,
  ShieldCheck,
  Undo2,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { loadImage } from '../state/operations.ts';
import { Button } from '../ui/Button.tsx';
import { MoreMenu, type MoreItem } from '../ui/MoreMenu.tsx';
import { openDialog } from './dialogs.ts';

export function MachineActions({
  cluster: { name, state, busy, unfinished, cloud, machines },
}: {
  cluster: ClusterSummary;
}): ReactNode {
  if (busy) return null;
  if (state === 'moved' || unfinished === 'move') {
    return (
      <Button icon={Undo2} onPress={() => openDialog('take-back', name)}>
        Manage it here again
      </Button>
    );
  }
  // An unfinished scale or upgrade can be corrected by another.
  const allows = (operation: typeof unfinished): boolean => !unfinished || unfinished === operation;
  const more: MoreItem[] = [
    ...(unfinished || !machines?.hosts
      ? []
      : [{ label: 'Load image', icon: PackagePlus, run: () => void loadImage(name) }]),
    ...(unfinished || !cloud ? [] : [{ label: 'Move', icon: ArrowRightLeft, run: () => openDialog('move', name) }]),
    { label: 'Renew certificates', icon: ShieldCheck, run: () => openDialog('renew', name) },
    { label: 'Back up', icon: Archive, run: () => openDialog('backup', name) },
    ...(cloud ? [{ label: 'Replace credentials', icon: KeyRound, run: () => openDialog('credentials', name) }] : []),
  ];
  return (
    <>
      <MoreMenu label={`More for ${name}`} items={more} />
      {allows('scale-cluster') && (
        <Button icon={Scaling} onPress={() => openDialog('scale', name)}>
          Scale
        </Button>
      )}
      {allows('upgrade-cluster') && (
        <Button icon={CircleArrowUp} onPress={() => openDialog('upgrade', name)}>
          Upgrade
        </Button>
      )}
    </>
  );
}
