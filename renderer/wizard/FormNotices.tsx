import type { ReactNode } from 'react';
import type { FieldProblem } from '../../shared/common/answers.ts';
import { FailureNotice, Notice } from '../ui/Notice.tsx';
import { useDraft } from './draft.ts';
import type { Form } from './use-form.ts';

/** `strays` are the problems that have no field on this page. */
export function FormNotices({ form, strays = [] }: { form: Form; strays?: FieldProblem[] }): ReactNode {
  const wasRefused = useDraft(({ refused }) => refused.length > 0);
  return (
    <>
      {form.failure && <FailureNotice title="The answers cannot be checked" failure={form.failure} />}
      {wasRefused && (
        <Notice tone="warn" title="The dry run refused these answers">
          <p>Nothing was created. Correct what is marked, then create the cluster again.</p>
        </Notice>
      )}
      {strays.map(({ field, message }) => (
        <Notice key={field + message} tone="bad" title={message} />
      ))}
    </>
  );
}
