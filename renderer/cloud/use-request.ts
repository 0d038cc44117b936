import type { Failure } from '../../shared/common/errors.ts';
import type { ClusterRequest } from '../../shared/common/ipc/clouds.ts';
import { useSubmit } from '../forms/use-submit.ts';
import { followRun } from '../state/operations.ts';
import { requestRun } from '../state/request-run.ts';
import { closeDialog } from './dialogs.ts';

interface Requester {
  /** For the dialog. */
  dialog: { refusal: Failure | undefined; onClose: () => void };
  isPending: boolean;
  start: (request: ClusterRequest) => Promise<void>;
}

/** Starts a dialog's run, and goes to its progress. */
export function useRequest(name: string): Requester {
  const { submit, isPending, refusal } = useSubmit();
  return {
    dialog: { refusal, onClose: closeDialog },
    isPending,
    start: (request) =>
      submit(requestRun(name, request), (run) => {
        if (!run) return;
        closeDialog();
        followRun(run);
      }),
  };
}
