import { Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isPeer } from '../../../shared/common/models/relations.ts';
import { Checkbox } from '../../fields/Checkbox.tsx';
import { Bullets } from '../../forms/Bullets.tsx';
import { useSubmit } from '../../forms/use-submit.ts';
import { call, showSaved } from '../../state/bridge.ts';
import { useQuery } from '../../state/use-query.ts';
import { formatCount } from '../../ui/format.ts';
import { Notice } from '../../ui/Notice.tsx';
import { ModelFormDialog, type DialogProps } from './ModelFormDialog.tsx';

export function ExportDialog(dialog: DialogProps): ReactNode {
  const { ref, applications, relations = [] } = dialog.model;
  const [withCharms, setWithCharms] = useState(false);
  const [withSecrets, setWithSecrets] = useState(false);
  const { value: notes, failure } = useQuery('bundle.exportNotes', { ref, withSecrets });
  const { submit, isPending, refusal } = useSubmit();
  const between = relations.filter((relation) => !isPeer(relation));
  const contents = `${formatCount(applications.length, 'application')} and ${formatCount(between.length, 'relation')}`;
  const save = (): Promise<void> =>
    submit(call('bundle.export', { ref, withCharms, withSecrets }), (path) => {
      showSaved('Bundle saved')(path);
      if (path !== undefined) dialog.onClose();
    });
  return (
    <ModelFormDialog
      {...dialog}
      title={`Export ${ref.model}`}
      intro={`Saves ${contents} as a bundle, which deploys them again in any model. It holds their settings, but not their data.`}
      isWide
      refusal={refusal ?? failure}
      refusalTitle="Nothing was saved"
      submit={{ children: 'Save bundle', icon: Download, isPending: isPending || !(notes ?? failure) }}
      onSubmit={save}
    >
      <Checkbox
        label="Copy the charms too"
        help="They go into a charms folder beside it, so that it deploys from any computer."
        isSelected={withCharms}
        onChange={setWithCharms}
      />
      <Checkbox
        label="Include secrets"
        help="Options that look like passwords are then in the file as plain text."
        isSelected={withSecrets}
        onChange={setWithSecrets}
      />
      {notes && notes.length > 0 && (
        <Notice tone="warn" title="Before you deploy it">
          <Bullets items={notes} />
        </Notice>
      )}
    </ModelFormDialog>
  );
}
