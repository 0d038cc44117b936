// The checks before a create, and the two things that only the user may agree to. --yes agrees to neither.
import type { Answers } from '../../../shared/common/answers.ts';
import type { CheckResult } from '../../../shared/common/checks.ts';
import { shellWord } from '../../../shared/common/shell.ts';
import { checkMachine } from '../../engine/clusters/checks.ts';
import { RANGES_CHECK } from '../../engine/platforms/cloud/site.ts';
import { unlessAborted } from '../../../shared/node/async/wait.ts';
import type { Invocation } from '../invocation.ts';
import { askLine, canAsk } from '../terminal/ask.ts';
import { describeCheck, refuseBlocked } from '../terminal/checks.ts';

async function agrees(invocation: Invocation, question: string): Promise<boolean> {
  return canAsk(invocation) && /^y(es)?$/i.test(await askLine(invocation, `${question} [y/N] `));
}

async function approved(invocation: Invocation, checks: CheckResult[]): Promise<Record<string, string> | undefined> {
  const approval = checks.find((check) => check.approval)?.approval;
  if (!approval) return undefined;
  const { variable, value, subject, issuer, expires } = approval;
  const facts = [`For:        ${subject}`, `Issued by:  ${issuer}`, `Expires:    ${expires}`, `Thumbprint: ${value}`];
  if (canAsk(invocation))
    invocation.output.progress(["The server's certificate is not trusted.", ...facts].join('\n  '));
  return (await agrees(invocation, 'Is that the right thumbprint?')) ? { [variable]: value } : undefined;
}

/** Whether it repaired anything. */
async function repair(
  invocation: Invocation,
  answers: Answers,
  checks: CheckResult[],
  accepted: string[],
): Promise<boolean> {
  let repaired = false;
  for (const { id, status, detail, repair: offer } of checks) {
    if (!offer || status === 'pass') continue;
    const creates = offer.creates.join(', ');
    if (
      !accepted.includes(id) &&
      !(await agrees(invocation, `${detail}\nThis would create ${creates}.\n${offer.label}?`))
    )
      continue;
    const { repairCheck } = await import('../../engine/answers/account.ts');
    await repairCheck(id, answers, invocation.interrupted);
    invocation.output.notice(`Created ${creates}. Deleting the cluster leaves them in the account.`);
    repaired = true;
  }
  return repaired;
}

function withFlags(check: CheckResult): CheckResult {
  const { id, fix, approval, repair: offer } = check;
  if (approval)
    return {
      ...check,
      fix: `If that is the right one, add --set ${shellWord(`${approval.variable}=${approval.value}`)}`,
    };
  if (!offer) return check;
  const flag = `With --repair ${shellWord(id)}, Slipway creates ${offer.creates.join(', ')}.`;
  return { ...check, fix: fix ? `${fix}\n${flag}` : flag };
}

/** Returns the answers with any thumbprint that was approved. `repairs` are the ids of checks. */
export async function passChecks(invocation: Invocation, given: Answers, repairs: string[]): Promise<Answers> {
  const { output, interrupted } = invocation;
  let answers = given;
  const look = (): Promise<CheckResult[]> => unlessAborted(checkMachine(answers, { verify: false }), interrupted);
  let checks = await look();
  const trusted = await approved(invocation, checks);
  if (trusted) {
    answers = { ...answers, variables: { ...answers.variables, ...trusted } };
    checks = await look();
  }
  if (await repair(invocation, answers, checks, repairs)) checks = await look();
  refuseBlocked(checks.map(withFlags));
  for (const check of checks.filter(({ id, status }) => status === 'warn' || id === RANGES_CHECK).map(withFlags)) {
    output.event({ type: 'check', ...check });
    output.progress(...describeCheck(check));
  }
  return answers;
}
