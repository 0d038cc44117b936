import { useCallback, useEffect, useRef, useState } from 'react';
import type { Answers } from '../../shared/common/answers.ts';
import type { CallOutputs, Result } from '../../shared/common/ipc/contract.ts';
import { call } from '../state/bridge.ts';

type Question = 'answers.validate' | 'answers.check' | 'answers.preview';

interface AnswersQuery<Value> {
  /** While `isCurrent` is false this is the previous result, so that the screen does not flicker. */
  result: Result<Value> | undefined;
  isCurrent: boolean;
  refetch: () => Promise<Result<Value>>;
}

/** What the engine says about some answers, asked again whenever they change. */
export function useAnswersQuery<Name extends Question>(name: Name, answers: Answers): AnswersQuery<CallOutputs[Name]> {
  const [latest, setLatest] = useState<{ about: Answers | undefined; result: Result<CallOutputs[Name]> }>();
  const asked = useRef(0);

  const ask = useCallback(async () => {
    const turn = ++asked.current;
    const result = (await call<Question>(name, answers)) as Result<CallOutputs[Name]>;
    if (turn === asked.current) setLatest({ about: answers, result });
    return result;
  }, [name, answers]);

  useEffect(() => void ask(), [ask]);

  return {
    result: latest?.result,
    isCurrent: latest?.about === answers,
    refetch: () => {
      setLatest((previous) => previous && { ...previous, about: undefined });
      return ask();
    },
  };
}
