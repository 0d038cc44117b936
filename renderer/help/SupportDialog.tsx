import { useState, type ReactNode } from 'react';
import { Select } from '../fields/Select.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import { useSubmit } from '../forms/use-submit.ts';
import { useApp } from '../state/app.ts';
import { call, showSaved } from '../state/bridge.ts';
import { NoticeFacts } from '../ui/Notice.tsx';
import { closeHelpDialog } from './dialogs.ts';
import styles from './help.module.css';

const EVERYTHING = '*';

export function SupportDialog({ name }: { name: string | undefined }): ReactNode {
  const clusters = useApp((state) => state.clusters) ?? [];
  const [scope, setScope] = useState(name ?? EVERYTHING);
  const { isPending, refusal, submit } = useSubmit();
  const save = (): Promise<void> =>
    submit(call('support.save', { name: scope === EVERYTHING ? undefined : scope }), (path) => {
      showSaved('Support bundle saved')(path);
      if (path !== undefined) closeHelpDialog();
    });

  return (
    <FormDialog
      title="Save a support bundle"
      intro="One file for whoever helps you. Slipway sends it nowhere."
      refusal={refusal}
      refusalTitle="The bundle was not saved"
      submit={{ children: isPending ? 'Collecting…' : 'Save…', isPending }}
      onSubmit={save}
      onClose={closeHelpDialog}
    >
      <Select
        label="About"
        options={[
          { id: EVERYTHING, label: 'All clusters and models' },
          ...clusters.map((cluster) => ({ id: cluster.name, label: `${cluster.name} and its models` })),
        ]}
        value={scope}
        onChange={(key) => setScope(String(key))}
      />
      <div className={styles.small}>
        <NoticeFacts
          facts={{
            Holds: 'Versions, settings, checks, runs, nodes, pods and logs.',
            Masked: 'Passwords, tokens and keys. No kubeconfig is in it.',
            'Not masked': 'Names and addresses, so look through it first.',
          }}
        />
      </div>
    </FormDialog>
  );
}
