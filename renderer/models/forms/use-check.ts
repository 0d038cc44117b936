import { useState } from 'react';
import type { Failure } from '../../../shared/common/errors.ts';
import type { CallInput } from '../../../shared/common/ipc/contract.ts';
import { useProblems } from '../../forms/use-problems.ts';
import { call } from '../../state/bridge.ts';

interface Check {
  /** Whether to show what is still missing. */
  isTried: boolean;
  failure: Failure | undefined;
  submit: () => Promise<void>;
}

/** Goes on once the form has no problems and the engine sees none either. */
export function useCheck(request: CallInput<'model.check'>, hasProblems: boolean, onPassed: () => void): Check {
  const { isTried, passes } = useProblems(hasProblems);
  const [refused, setRefused] = useState<{ request: string; failure: Failure }>();
  const key = JSON.stringify(request);
  async function submit(): Promise<void> {
    if (!passes()) return;
    const result = await call('model.check', request);
    if (result.ok) onPassed();
    else setRefused({ request: key, failure: result.failure });
  }
  return { isTried, failure: refused?.request === key ? refused.failure : undefined, submit };
}
