import { useState, type ReactNode } from 'react';
import { shellWord } from '../../shared/common/shell.ts';
import { Checkbox } from '../fields/Checkbox.tsx';
import { TextField } from '../fields/TextField.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import { Help } from '../forms/Section.tsx';
import { useSubmit } from '../forms/use-submit.ts';
import { call } from '../state/bridge.ts';
import { showToast } from '../state/toasts.ts';
import { useQuery } from '../state/use-query.ts';
import { Notice } from '../ui/Notice.tsx';

/** Adds a cluster to the user's own kubeconfig. */
export function MergeDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const [context, setContext] = useState(name);
  const [replaced, setReplaced] = useState<string>();
  const [use, setUse] = useState(false);
  const { result, latest, refetch } = useQuery('kubeconfig.plan', { name, context });
  const { isPending, refusal, submit } = useSubmit();
  // The last reply stays while the next is on its way, so that the form does not jump at each key.
  const shown = latest?.result;
  const plan = shown?.ok ? shown.value : undefined;
  const failure = shown?.ok === false ? shown.failure : undefined;
  const nameProblem = failure?.code === 'invalid-name' ? failure.remedy : undefined;
  const isTaken = plan !== undefined && plan.clashes.length > 0;
  const replace = isTaken && replaced === context;

  async function merge(): Promise<void> {
    await submit(call('kubeconfig.merge', { name, context, replace, use }), ({ changed, backup }) => {
      const next = use ? 'It is the current context.' : `Use it with \`kubectl --context ${shellWord(context)}\`.`;
      const title = `Your kubeconfig ${changed ? 'now' : 'already'} has ${context}`;
      showToast({ tone: 'good', title, detail: backup ? `${next} A backup is beside the file.` : next });
      onClose();
    });
    refetch();
  }

  return (
    <FormDialog
      title={`Add ${name} to your kubeconfig`}
      subtitle={plan && <code>{plan.file}</code>}
      intro="kubectl and other tools can then reach the cluster, with full access."
      // A clash that arose meanwhile is shown below, with the way out of it.
      refusal={(nameProblem ? undefined : failure) ?? (refusal?.code === 'name-clash' ? undefined : refusal)}
      submit={{
        children: replace ? 'Replace' : 'Add',
        variant: replace ? 'danger' : 'primary',
        isPending: isPending || !result?.ok || (isTaken && !replace),
      }}
      onSubmit={merge}
      onClose={onClose}
    >
      <TextField label="Context name" autoFocus problem={nameProblem} value={context} onChange={setContext} />
      {isTaken && (
        <>
          <Notice tone="warn" title="That name is taken">
            <p>You already have {new Intl.ListFormat('en-GB').format(plan.clashes)} of that name.</p>
          </Notice>
          <Checkbox
            label="Replace what is there"
            help="Your other contexts that use those entries then change too."
            isSelected={replace}
            onChange={(isAgreed) => setReplaced(isAgreed ? context : undefined)}
          />
        </>
      )}
      {plan?.isPresent && <Notice tone="good" title="It is already there under that name" />}
      <Checkbox label="Make it the current context" isSelected={use} onChange={setUse} />
      <Help>The rest of the file stays as it is, and Slipway keeps a backup beside it.</Help>
    </FormDialog>
  );
}
