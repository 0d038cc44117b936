// The checks before a create, and the things that only the user may agree to.
import type { Answers } from '../../../shared/common/answers.ts';
import type { CheckResult, HostKey } from '../../../shared/common/checks.ts';
import { SlipwayError } from '../../../shared/common/errors.ts';
import { unlessAborted } from '../../../shared/node/async/wait.ts';
import { repairCheck } from '../answers/account.ts';
import { VERSION_CHECK, withImageVersion } from '../answers/version.ts';
import { platformNamed } from '../platforms/index.ts';
import { checkMachine } from './checks.ts';

type Repairable = CheckResult & Required<Pick<CheckResult, 'repair'>>;

/** With no callback to ask, the answer is no. */
export interface PreflightOptions {
  /** The user named no Kubernetes version, so a cloud takes it from an image. */
  isVersionOpen?: boolean;
  /** Whether to trust a server's certificate. */
  approve?: (approval: NonNullable<CheckResult['approval']>) => Promise<boolean>;
  /** Whether to add a host's key to the user's known_hosts. */
  trustKey?: (key: HostKey) => Promise<boolean>;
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
    const details = [...new Set(blocked.map(({ detail }) => detail))];
    const isList = details.length > 1 && blocked.some(({ host }) => host);
    super('check-failed', ['Not ready:', ...details].join(isList ? '\n  ' : ' '), {
      remedy: [...new Set(blocked.flatMap(({ fix, command }) => [fix ?? [], command ?? []].flat()))].join('\n'),
    });
    this.checks = checks;
  }
}

/** Checks again for as long as keys are approved, since a host shows its own only once its jump host's is known. */
export async function checkWithKeys(
  answers: Answers,
  runChecks: () => Promise<CheckResult[]>,
  { trustKey }: PreflightOptions,
  signal: AbortSignal,
): Promise<CheckResult[]> {
  const fleet = await platformNamed(answers.platform).machines?.fleet?.();
  const asked = new Set<string>();
  for (;;) {
    const checks = await runChecks();
    let isApproved = false;
    for (const key of checks.flatMap(({ hostKey }) => hostKey ?? [])) {
      const id = `${key.file} ${key.name} ${key.fingerprint}`;
      if (asked.has(id)) continue;
      asked.add(id);
      if (!(await trustKey?.(key))) continue;
      await fleet?.approveKey(answers, key, signal);
      isApproved = true;
    }
    if (!isApproved) return checks;
  }
}

/**
 * Gives the answers with their version and any approved thumbprint. Repairs change the account, which planning must not,
 * so those that were agreed to are left to `repair`, and so is the refusal of whatever still blocks after them.
 */
export async function preflight(
  given: Answers,
  options: PreflightOptions,
  signal: AbortSignal,
): Promise<{ answers: Answers; repair?: () => Promise<void> }> {
  let answers = given;
  const runChecks = (): Promise<CheckResult[]> =>
    unlessAborted(checkMachine(answers, { verify: false, signal }), signal);
  async function withVersion(): Promise<CheckResult[]> {
    if (!options.isVersionOpen) return runChecks();
    const chosen = await withImageVersion(answers, signal);
    answers = chosen.answers;
    return [chosen.check ?? [], await runChecks()].flat();
  }
  function conclude(checks: CheckResult[]): void {
    if (checks.some(isBlocking)) throw new PreflightError(checks);
    options.onChecked?.(checks);
    signal.throwIfAborted();
  }

  let checks = await checkWithKeys(answers, withVersion, options, signal);
  const approval = checks.find((check) => check.approval)?.approval;
  if (approval && (await options.approve?.(approval))) {
    answers = { ...answers, variables: { ...answers.variables, [approval.variable]: approval.value } };
    checks = await withVersion();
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
    conclude([...checks.filter(({ id }) => id === VERSION_CHECK), ...(await runChecks())]);
  }
  return { answers, repair };
}
