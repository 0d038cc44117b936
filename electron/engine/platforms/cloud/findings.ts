// Turns looks into an account into the results of checks.
import { type CheckResult, type Finding, pass } from '../../../../shared/common/checks.ts';
import { toFailure } from '../../../../shared/common/errors.ts';

/** A look that fails only warns: an identity that may build a cluster need not be allowed to see everything. */
export async function checked(
  id: string,
  title: string,
  look: () => Promise<Finding | undefined>,
): Promise<CheckResult[]> {
  try {
    const finding = await look();
    return finding ? [{ id, title, ...finding }] : [];
  } catch (error) {
    const { message, remedy } = toFailure(error);
    return [{ id, title, status: 'warn', detail: `Not checked. ${message}`, fix: remedy }];
  }
}

/** The worst of the findings, or else all that passed as one. */
export function worstOf(findings: readonly Finding[]): Finding {
  const worst = findings.find(({ status }) => status === 'block') ?? findings.find(({ status }) => status === 'warn');
  return worst ?? pass([...new Set(findings.map(({ detail }) => detail))].join(' '));
}
