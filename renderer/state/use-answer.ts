import { useEffect, useState } from 'react';
import type { CallInput, CallName, CallOutputs, Result } from '../../shared/common/ipc/contract.ts';
import { call } from './bridge.ts';

/** The answer to a call that changes nothing, asked again whenever its input does. `undefined` until it comes. */
export function useAnswer<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
): { result: Result<CallOutputs[Name]> | undefined; askAgain: () => void } {
  const [turn, setTurn] = useState(0);
  const question = JSON.stringify({ input, turn });
  const [latest, setLatest] = useState<{ question: string; result: Result<CallOutputs[Name]> }>();
  useEffect(() => {
    let isWanted = true;
    const asked = JSON.parse(question) as { input: CallInput<Name> };
    void call(name, asked.input).then((result) => isWanted && setLatest({ question, result }));
    return () => {
      isWanted = false;
    };
  }, [name, question]);
  return { result: latest?.question === question ? latest.result : undefined, askAgain: () => setTurn(turn + 1) };
}
