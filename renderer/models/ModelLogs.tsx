import { useMemo, type ReactNode } from 'react';
import type { ModelRef } from '../../shared/common/models/views.ts';
import { LogView, type LogSource } from '../logs/LogPanel.tsx';
import { attempt, showSaved, subscribe } from '../state/bridge.ts';

export function ModelLogs({ modelRef, since = 0 }: { modelRef: ModelRef; since?: number }): ReactNode {
  const key = JSON.stringify(modelRef);
  const source = useMemo((): LogSource => {
    const ref = JSON.parse(key) as ModelRef;
    return {
      watch: (view, listener) => subscribe('modelLogs', { view, ref, since }, listener),
      save: (filter) => attempt('model.saveLog', { ref, filter }, showSaved('Log saved')),
      hint: 'Recent lines from Slipway, the operators, their hooks and the workloads.',
    };
  }, [key, since]);
  return <LogView source={source} />;
}
