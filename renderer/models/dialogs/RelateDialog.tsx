import { useState, type ReactNode } from 'react';
import type { Pairing } from '../../../shared/common/models/endpoints.ts';
import { endText, relationText, type RelationView } from '../../../shared/common/models/relations.ts';
import type { ApplicationView } from '../../../shared/common/models/views.ts';
import { Checkbox } from '../../fields/Checkbox.tsx';
import { Choices, TextChoice } from '../../fields/Choices.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Prose } from '../../ui/Prose.tsx';
import { waysBetween } from '../relations/ways.ts';
import { describePairing, pairName, relationName } from '../relations/wording.ts';
import { useStarter } from '../runs.ts';
import { ModelFormDialog, type DialogProps } from './ModelFormDialog.tsx';

function endpointsOf({ ends }: Pairing): [string, string] {
  const [provider = '', requirer = ''] = ends.map(endText);
  return [requirer, provider];
}

export function RelateDialog(props: DialogProps & { one: ApplicationView; other: ApplicationView }): ReactNode {
  const { one, other, ...dialog } = props;
  // Worked out once, on opening: the new relation can show in the model before the dialog has closed.
  const [{ open, obstacle }] = useState(() => waysBetween(one, other, dialog.model.relations ?? []));
  const [choice, setChoice] = useState('');
  const chosen = open.length === 1 ? open[0] : open.find((pairing) => relationText(pairing) === choice);
  const { start, isPending, refusal } = useStarter(dialog.model.ref, dialog.onClose);
  return (
    <ModelFormDialog
      {...dialog}
      title={`Relate ${one.name} and ${other.name}`}
      intro={open.length > 1 ? `They fit together in ${open.length} ways. Choose one.` : undefined}
      refusal={refusal}
      closeLabel={obstacle && 'Close'}
      submit={{ children: 'Relate', isPending, isDisabled: !chosen }}
      onSubmit={() => chosen && start({ operation: 'relate', endpoints: endpointsOf(chosen) })}
    >
      {obstacle ? (
        <Notice tone="warn" title="There is no relation to add">
          <p>
            <Prose text={obstacle.message} />
          </p>
          <p>
            <Prose text={obstacle.remedy} />
          </p>
        </Notice>
      ) : (
        <Choices label="Endpoints" hideLabel isStacked value={chosen ? relationText(chosen) : ''} onChange={setChoice}>
          {open.map((pairing) => (
            <TextChoice
              key={relationText(pairing)}
              value={relationText(pairing)}
              title={relationName(pairing)}
              detail={describePairing(pairing)}
            />
          ))}
        </Choices>
      )}
    </ModelFormDialog>
  );
}

export function UnrelateDialog({ relation, ...dialog }: DialogProps & { relation: RelationView }): ReactNode {
  const [force, setForce] = useState(false);
  const { start, isPending, refusal } = useStarter(dialog.model.ref, dialog.onClose);
  return (
    <ModelFormDialog
      {...dialog}
      title={`Unrelate ${pairName(relation)}?`}
      intro={`Both leave ${relationName(relation)}. Its data is deleted, and secrets shared over it can no longer be read.`}
      refusal={refusal}
      closeLabel={relation.dying ? 'Cancel' : 'Keep relation'}
      submit={{ children: 'Unrelate', variant: 'danger', isPending }}
      onSubmit={() => start({ operation: 'unrelate', endpoints: endpointsOf(relation), force })}
    >
      {relation.dying && (
        <Checkbox
          label="Force"
          help="It is already ending. This deletes it without waiting for its units."
          isSelected={force}
          onChange={setForce}
        />
      )}
    </ModelFormDialog>
  );
}
