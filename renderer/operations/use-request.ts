import type { Failure } from '../../shared/common/errors.ts';
import { useSubmit } from '../forms/use-submit.ts';
import { followRun } from '../state/operations.ts';
import { type ClusterRequest, requestRun } from '../state/request-run.ts';
import { closeDialog } from './dialogs.ts';

interface Requester {
  /** For the dialog. */
  dialog: { refusal: Failure | undefined; onClose: () => void };
  isPending: boolean;
  start: (request: ClusterRequest) => Promise<void>;
}

/** Starts a dialog's run, and goes to its progress. */
export function useRequest(): Requester {
  const { submit, isPending, refusal } = useSubmit();
  return {
    dialog: { refusal, onClose: closeDialog },
    isPending,
    start: (request) =>
      submit(requestRun(request), (run) => {
        closeDialog();
        followRun(run);
      }),
  };
}
