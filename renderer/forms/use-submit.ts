import { useState } from 'react';
import { flushSync } from 'react-dom';
import type { Failure } from '../../shared/common/errors.ts';
import type { Result } from '../../shared/common/ipc/contract.ts';

interface Submission {
  isPending: boolean;
  refusal: Failure | undefined;
  /** `undefined` from `work` means that the user cancelled. */
  submit: <Value>(work: Promise<Result<Value> | undefined>, onSuccess: (value: Value) => void) => Promise<void>;
}

export function useSubmit(): Submission {
  const [isPending, setIsPending] = useState(false);
  const [refusal, setRefusal] = useState<Failure>();
  return {
    isPending,
    refusal,
    async submit(work, onSuccess): Promise<void> {
      setIsPending(true);
      setRefusal(undefined);
      const result = await work;
      setIsPending(false);
      // Left to itself, React may keep the page inert past the frame in which a closing dialog hands the focus back.
      if (result?.ok) flushSync(() => onSuccess(result.value));
      else setRefusal(result?.failure);
    },
  };
}
