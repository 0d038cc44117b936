// Going back to the paused original, which the workstation keeps until another manager has taken over.
import type { Step } from '../../../runs/run.ts';
import type { ClusterSession } from '../../session/session.ts';
import type { Journal } from './journal.ts';
import { MoveOut } from './leave.ts';
import type { MoveContext } from './client.ts';

/** `withdraw` clears the target, or says what is left there. */
export function abandonSteps(
  session: ClusterSession,
  journal: Journal,
  withdraw: (context: MoveContext) => Promise<void>,
): Step[] {
  const moveOut = new MoveOut(session, journal, withdraw);
  return [
    { id: 'withdraw', title: 'Clear the other end', run: withdraw },
    ...session.startSteps('build'),
    { id: 'switch', title: 'Manage it here again', run: (context) => moveOut.unpause(context) },
    session.finishStep({ phase: 'created', movedTo: undefined }),
  ];
}
