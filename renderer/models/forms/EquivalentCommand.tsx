import type { ReactNode } from 'react';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import { MASK } from '../../../shared/common/masking.ts';
import { Part } from '../../forms/Review.tsx';
import { Help } from '../../forms/Section.tsx';
import { Command } from '../../ui/Command.tsx';
import { commandFor, type ReviewedRequest } from '../command.ts';

export function EquivalentCommand({ modelRef, request }: { modelRef: ModelRef; request: ReviewedRequest }): ReactNode {
  const command = commandFor(modelRef, request);
  const hasFile =
    'resources' in request &&
    Object.values(request.resources ?? {}).some((one) => typeof one !== 'string' && one.username);
  return (
    <Part title="Equivalent command">
      <Command text={command} />
      {command.includes(MASK) && <Help>Secrets are masked. Put them in before you run it.</Help>}
      {hasFile && <Help>A private image is named by a YAML file with its registrypath, username and password.</Help>}
    </Part>
  );
}
