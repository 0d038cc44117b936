import { useEffect, useState } from 'react';
import type { PastRun } from '../../shared/desktop.ts';
import { subscribe } from '../state/bridge.ts';

/** `undefined` until it first arrives. */
export function useHistory(): PastRun[] | undefined {
  const [runs, setRuns] = useState<PastRun[]>();
  useEffect(() => subscribe('history', undefined, setRuns), []);
  return runs;
}
