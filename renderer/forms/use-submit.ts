import { useState } from 'react';
import type { Failure } from '../../shared/errors.ts';
import type { Result } from '../../shared/ipc.ts';

interface Submission {
  isPending: boolean;
  refusal: Failure | undefined;
  /** `undefined` from `work` means that the user thought better of it. */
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
      if (result?.ok) onSuccess(result.value);
      else setRefusal(result?.failure);
    },
  };
}
