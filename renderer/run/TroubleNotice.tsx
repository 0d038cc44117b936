import type { ReactNode } from 'react';
import type { Trouble } from '../../shared/common/runs.ts';
import { Notice, NoticeFacts } from '../ui/Notice.tsx';
import { Prose } from '../ui/Prose.tsx';

export function TroubleNotice({ trouble: { source, message, remedy } }: { trouble: Trouble }): ReactNode {
  return (
    <Notice tone="bad" title="The provider reports a problem">
      <NoticeFacts facts={{ From: <code>{source}</code>, Error: message, Remedy: <Prose text={remedy} /> }} />
    </Notice>
  );
}
