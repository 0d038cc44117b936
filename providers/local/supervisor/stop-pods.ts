import { allPids, readProc } from '../../../shared/node/os/proc.ts';
import { sendSignal } from '../../../shared/node/process/signals.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';

const GRACE_MS = 10_000;
const SIGTERM_BIT = 1n << 14n;

/** Whether this is a container's first process, and one that would notice a SIGTERM. */
function handlesTermination(pid: number): boolean {
  const status = readProc(`${pid}/status`) ?? '';
  const caught = BigInt(`0x${/^SigCgt:\s+(\w+)/m.exec(status)?.[1] ?? 0}`);
  return /^NSpid:\s+\d+\s+1$/m.test(status) && !/^State:\s+Z/m.test(status) && (caught & SIGTERM_BIT) !== 0n;
}

/** Lets databases and the like close their files before the node's namespaces end and take them along. */
export async function stopPods(): Promise<void> {
  const containers = allPids().filter(handlesTermination);
  for (const pid of containers) sendSignal(pid, 'SIGTERM');
  await pollUntil(() => !containers.some(handlesTermination), AbortSignal.timeout(GRACE_MS)).catch(() => undefined);
}
