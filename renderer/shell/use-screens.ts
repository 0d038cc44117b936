import { useEffect, useState } from 'react';
import { toFailure } from '../../shared/common/errors.ts';
import { useApp } from '../state/app.ts';
import type * as Screens from './Screens.tsx';

/** An idle callback comes after the paint. A hidden window has none, so it needs a limit. */
const LATEST_MS = 100;

/** Not `lazy`: Suspense would hold the screen back for a further 300 ms. */
export function useScreens(isWanted: boolean): typeof Screens | undefined {
  const [screens, setScreens] = useState<typeof Screens>();
  useEffect(() => {
    const load = (): void =>
      void import('./Screens.tsx').then(setScreens, (error: unknown) => useApp.setState({ failure: toFailure(error) }));
    if (isWanted) requestIdleCallback(load, { timeout: LATEST_MS });
  }, [isWanted]);
  return screens;
}
