import { useEffect, useState } from 'react';

export function focusFirstProblem(): void {
  // Of the topmost dialog, which comes last in the page.
  const form = [...document.querySelectorAll('form')].at(-1);
  form?.querySelector<HTMLElement>(':is(input, textarea, button)[data-invalid]')?.focus();
}

/** A form keeps quiet about empty fields until it is sent. Then the focus goes to the first that is wrong. */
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
