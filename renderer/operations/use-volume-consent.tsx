import { type ReactNode, useState } from 'react';
import type { MachineSummary } from '../../shared/common/machines.ts';
import { useTopic } from '../state/use-topic.ts';
import { VolumeConsent } from './VolumeConsent.tsx';

interface Consent {
  field: ReactNode;
  isMissing: boolean;
  /** For the request. */
  storage: 'destroy' | undefined;
}

/** Asks about the volumes on the machines that a dialog would replace, if they have any. */
export function useVolumeConsent(name: string, isReplaced: (machine: MachineSummary) => boolean): Consent {
  const [destroys, setDestroys] = useState(false);
  const list = useTopic('machines', { name });
  const holders = list?.machines.filter((machine) => machine.volumes.length > 0 && isReplaced(machine)) ?? [];
  if (holders.length === 0) return { field: null, isMissing: false, storage: undefined };
  const label = 'Destroy the volumes on the machines that are replaced';
  return {
    field: <VolumeConsent machines={holders} label={label} isSelected={destroys} onChange={setDestroys} />,
    isMissing: !destroys,
    storage: destroys ? 'destroy' : undefined,
  };
}
