import { useEffect, useState, type ReactNode } from 'react';
import { formatDuration } from '../ui/format.ts';

interface Props {
  startedAt?: number;
  endedAt?: number;
  isRunning: boolean;
}

/** Counts up while the work runs, and has no timer otherwise. */
export function Duration({ startedAt, endedAt, isRunning }: Props): ReactNode {
  if (startedAt === undefined) return null;
  if (endedAt !== undefined) return formatDuration(endedAt - startedAt);
  return isRunning && <Stopwatch startedAt={startedAt} />;
}

function Stopwatch({ startedAt }: { startedAt: number }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  return formatDuration(now - startedAt);
}
