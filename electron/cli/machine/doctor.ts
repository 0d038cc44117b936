import { checkMachine } from '../../engine/clusters/checks.ts';
import { isBlocking, PreflightError } from '../../engine/clusters/preflight.ts';
import { PLATFORMS } from '../../engine/platforms/index.ts';
import type { Invocation } from '../invocation.ts';
import { describeCheck, reportedChecks } from '../terminal/checks.ts';

export async function doctor({ output }: Invocation): Promise<void> {
  const checks = await checkMachine({ ...PLATFORMS[0].info.defaults, name: 'doctor' });
  for (const check of checks) {
    output.event({ type: 'check', ...check });
    output.print(...describeCheck(check));
  }
  if (checks.some(isBlocking))
    throw reportedChecks(new PreflightError(checks), output.json ? undefined : 'Each fix is given above.');
  output.succeed({ checks });
}
