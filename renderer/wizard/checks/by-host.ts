import type { CheckResult } from '../../../shared/common/checks.ts';
import { formatCount } from '../../ui/format.ts';

/** Each host's findings under its address, and one line for a host that has none. */
export function byHost(checks: readonly CheckResult[]): CheckResult[] {
  return [...Map.groupBy(checks, ({ host }) => host)].flatMap(([host, own]) => {
    if (host === undefined) return own;
    const findings = own.filter(({ status }) => status !== 'pass');
    if (findings.length > 0) return findings.map((check) => ({ ...check, title: host }));
    return { id: host, title: host, status: 'pass', detail: `All ${formatCount(own.length, 'check')} passed.` };
  });
}
