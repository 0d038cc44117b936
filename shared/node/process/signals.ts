import { codeOf } from '../../common/errors.ts';

/** A negative `pid` names a process group. It is no error if the target has gone. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') throw error;
  }
}
