import { useEffect, useState } from 'react';

export function focusFirstProblem(): void {
  // The form of the topmost dialog, which comes last in the page.
  const form = [...document.querySelectorAll('form')].at(-1);
  form?.querySelector<HTMLElement>(':is(input, textarea, button)[data-invalid]')?.focus();
}

/** A form does not flag empty fields until it is submitted. Then the focus goes to the first invalid field. */
export function useProblems(hasProblems: boolean): { isTried: boolean; passes: () => boolean } {
  const [refusals, setRefusals] = useState(0);
  useEffect(() => {
    if (refusals > 0) focusFirstProblem();
  }, [refusals]);
  return {
    isTried: refusals > 0,
    passes(): boolean {
      if (hasProblems) setRefusals(refusals + 1);
      return !hasProblems;
    },
  };
}
