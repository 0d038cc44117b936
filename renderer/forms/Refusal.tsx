import { useEffect, useRef, type ReactNode } from 'react';
import type { Failure } from '../../shared/common/errors.ts';
import { FailureNotice } from '../ui/Notice.tsx';

/** Why a form was not accepted. It scrolls into view, since the form may be long. */
export function Refusal({ title, failure }: { title: string; failure: Failure | undefined }): ReactNode {
  const notice = useRef<HTMLDivElement>(null);
  useEffect(() => void notice.current?.scrollIntoView({ block: 'nearest' }), [failure]);
  return (
    failure && (
      <div ref={notice}>
        <FailureNotice title={title} failure={failure} />
      </div>
    )
  );
}
