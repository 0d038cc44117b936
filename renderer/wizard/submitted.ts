// A cloud's create can end before anything exists, and its answers must then come back to the wizard.
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { RunSnapshot } from '../../shared/common/runs.ts';
import { navigate } from '../state/route.ts';
import { discardDraft, replaceDraft, useDraft } from './draft.ts';
import { stepWith } from './steps.ts';
import { withoutTypedSecrets, type Draft } from './stored-draft.ts';

/** By the id of the run. */
const useSubmitted = create<Record<string, Draft>>()(
  persist(() => ({}), { name: 'submitted', storage: createJSONStorage(() => sessionStorage) }),
);

export function putDraftAside(run: RunSnapshot): void {
  useSubmitted.setState({ [run.id]: withoutTypedSecrets(useDraft.getState()) });
  discardDraft();
}

export function hasDraft(run: RunSnapshot): boolean {
  return run.id in useSubmitted.getState();
}

export function reopenDraft(run: RunSnapshot): void {
  const draft = useSubmitted.getState()[run.id];
  if (!draft) return;
  const refused = run.failure?.problems ?? [];
  const fields = refused.map(({ field }) => field);
  replaceDraft({ ...draft, refused, step: refused.length > 0 ? stepWith(fields, draft.questions) : 'Review' });
  navigate({ screen: 'wizard' });
}
