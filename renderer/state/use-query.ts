import { useEffect, useState } from 'react';
import type { Failure } from '../../shared/common/errors.ts';
import type { CallInput, CallName, CallOutputs, Result } from '../../shared/common/ipc/contract.ts';
import { call } from './bridge.ts';

interface Query<Name extends CallName> {
  /** `undefined` until the reply for the current input comes. So are `value` and `failure`, which are its two sides. */
  result: Result<CallOutputs[Name]> | undefined;
  value: CallOutputs[Name] | undefined;
  failure: Failure | undefined;
  /** The last reply, even to an earlier input, for a view that must not blink while the next one is on its way. */
  latest: { input: CallInput<Name>; result: Result<CallOutputs[Name]> } | undefined;
  refetch: () => void;
}

/** Makes a call that changes nothing, and makes it again whenever `input` or `version` changes. */
export function useQuery<Name extends CallName>(name: Name, input: CallInput<Name>, version?: unknown): Query<Name> {
  const [turn, setTurn] = useState(0);
  const key = JSON.stringify({ input, version, turn });
  const [latest, setLatest] = useState<Query<Name>['latest'] & { key: string }>();
  useEffect(() => {
    let isWanted = true;
    const asked = JSON.parse(key) as { input: CallInput<Name> };
    void call(name, asked.input).then((result) => isWanted && setLatest({ key, input: asked.input, result }));
    return () => {
      isWanted = false;
    };
  }, [name, key]);
  const result = latest?.key === key ? latest.result : undefined;
  const value = result?.ok ? result.value : undefined;
  const failure = result?.ok === false ? result.failure : undefined;
  return { result, value, failure, latest, refetch: () => setTurn(turn + 1) };
}
