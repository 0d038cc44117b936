import type { ReactNode } from 'react';
import type { ModelRef } from '../../shared/common/models/views.ts';
import { targetName } from './targets.ts';

/** Which server a change goes to. Every screen that can make one shows this. */
export function Whereabouts({ modelRef, server }: { modelRef: ModelRef; server: string }): ReactNode {
  return (
    <>
      Model {modelRef.model} on {targetName(modelRef.target)} · <code>{server}</code>
    </>
  );
}
