import { useEffect, useState } from 'react';
import type { ForwardView } from '../../shared/models/forward.ts';
import type { ModelRef } from '../../shared/models/views.ts';
import { subscribe } from '../state/bridge.ts';

/** The model's applications that are open. */
export function useForwards(ref: ModelRef): ForwardView[] {
  const key = JSON.stringify(ref);
  const [forwards, setForwards] = useState<ForwardView[]>([]);
  useEffect(() => subscribe('forwards', JSON.parse(key) as ModelRef, setForwards), [key]);
  return forwards;
}
