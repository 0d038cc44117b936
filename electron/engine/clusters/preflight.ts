// The checks before a create, and the two things that only the user may agree to.
import type { Answers } from '../../../shared/common/answers.ts';
import type { CheckResult } from '../../../shared/common/checks.ts';
import { SlipwayError } from '../../../shared/common/errors.ts';
import { unlessAborted } from '../../../shared/node/async/wait.ts';
import { repairCheck } from '../answers/account.ts';
import { checkMachine } from './checks.ts';

type Repairable = CheckResult & Required<Pick<CheckResult, 'repair'>>;

/** With no callback to ask, the answer is no. */
export interface PreflightOptions {
  /** Whether to trust a server's certificate. */
  approve?: (approval: NonNullable<CheckResult['approval']>) => Promise<boolean>;
  /** Whether to make in the account what a check found missing. */
  mayRepair?: (check: Repairable) => Promise<boolean>;
  onRepaired?: (check: Repairable) => void;
  /** Hears the last results, if none blocks. */
  onChecked?: (checks: CheckResult[]) => void;
}

export const isBlocking = ({ status }: CheckResult): boolean => status === 'block';

export class PreflightError extends SlipwayError {
  readonly checks: CheckResult[];

  constructor(checks: CheckResult[]) {
    const blocked = checks.filter(isBlocking);
    super('check-failed', `Not ready: ${blocked.map(({ detail }) => detail).join(' ')}`, {
      remedy: blocked.flatMap(({ fix, command }) => [fix ?? [], command ?? []].flat()).join('\n'),
    });
    this.checks = checks;
  }
}

/**
 * Gives the answers with any thumbprint that was approved. Repairs change the account, which planning must not, so
 * those that were agreed to are left to `repair`, and so is the refusal of whatever still blocks after them.
 */
export async function preflight(
  given: Answers,
  options: PreflightOptions,
  signal: AbortSignal,
): Promise<{ answers: Answers; repair?: () => Promise<void> }> {
  let answers = given;
  const runChecks = (): Promise<CheckResult[]> => unlessAborted(checkMachine(answers, { verify: false }), signal);
  function conclude(checks: CheckResult[]): void {
    if (checks.some(isBlocking)) throw new PreflightError(checks);
    options.onChecked?.(checks);
    signal.throwIfAborted();
  }

  let checks = await runChecks();
  const approval = checks.find((check) => check.approval)?.approval;
  if (approval && (await options.approve?.(approval))) {
    answers = { ...answers, variables: { ...answers.variables, [approval.variable]: approval.value } };
    checks = await runChecks();
  }
  const agreed: Repairable[] = [];
  for (const check of checks.filter((one): one is Repairable => one.repair !== undefined && one.status !== 'pass'))
    if (await options.mayRepair?.(check)) agreed.push(check);
  if (agreed.length === 0) {
    conclude(checks);
    return { answers };
  }
  async function repair(): Promise<void> {
    for (const check of agreed) {
      await repairCheck(check.id, answers, signal);
      options.onRepaired?.(check);
    }
    conclude(await runChecks());
  }
  return { answers, repair };
}
