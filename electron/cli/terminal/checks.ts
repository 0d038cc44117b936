// How the checks' results read, and the questions that they raise. --yes answers none of those.
import type { CheckResult } from '../../../shared/common/checks.ts';
import { shellWord } from '../../../shared/common/shell.ts';
import { VERSION_CHECK } from '../../engine/answers/version.ts';
import type { PreflightError, PreflightOptions } from '../../engine/clusters/preflight.ts';
import { RANGES_CHECK } from '../../engine/platforms/cloud/site.ts';
import type { Invocation } from '../invocation.ts';
import { type Piece, Reported } from '../output.ts';
import { askLine, canAsk } from './ask.ts';

const MARKS = { pass: ['green', '✓'], warn: ['yellow', '!'], block: ['red', '✗'] } as const;

function remedyOf({ fix, command, alternative }: CheckResult): string[] {
  const settings = Object.entries(alternative?.answers ?? {}).map(([key, value]) => `--set ${key}=${value}`);
  const otherWay = alternative && `Or ${alternative.label.toLowerCase()}: add ${settings.join(' ')}.`;
  return [fix, command && `$ ${command}`, otherWay].filter((line) => line !== undefined);
}

export function describeCheck(check: CheckResult): Piece[] {
  const advice = remedyOf(check).map((lines) => `\n${lines}`.replaceAll('\n', '\n    '));
  return [MARKS[check.status], ` ${check.title}: ${check.detail}${advice.join('')}`];
}

/** The engine's refusal, with the checks for --json and a remedy in the command line's terms. */
export function reportedChecks({ code, message, checks: found }: PreflightError, remedy?: string): Reported {
  const checks = found.map(withFlags);
  const remedies = [...new Set(checks.filter(({ status }) => status === 'block').flatMap(remedyOf))];
  return new Reported({ code, message, remedy: remedy ?? remedies.join('\n') }, { checks });
}

function withFlags(check: CheckResult): CheckResult {
  const { id, fix, approval, repair, hostKey } = check;
  if (hostKey)
    return {
      ...check,
      fix: `If the command below prints the same on ${hostKey.name}, add --host-key ${hostKey.fingerprint}`,
    };
  const setting = approval && shellWord(`${approval.variable}=${approval.value}`);
  if (setting) return { ...check, fix: `If that is the right one, add --set ${setting}` };
  if (!repair) return check;
  const flag = `With --repair ${shellWord(id)}, Slipway creates ${repair.creates.join(', ')}.`;
  return { ...check, fix: fix ? `${fix}\n${flag}` : flag };
}

/** What the user has agreed to beforehand. */
export interface Agreed {
  /** The ids of checks. */
  repair?: string[] | undefined;
  /** Fingerprints. */
  hostKey?: string[] | undefined;
}

export function preflightCallbacks(invocation: Invocation, agreed: Agreed = {}): PreflightOptions {
  const { output } = invocation;
  const agrees = async (question: string): Promise<boolean> =>
    canAsk(invocation) && /^y(es)?$/i.test(await askLine(invocation, `${question} [y/N] `));
  return {
    approve({ value, subject, issuer, expires }) {
      const facts = [
        `For:        ${subject}`,
        `Issued by:  ${issuer}`,
        `Expires:    ${expires}`,
        `Thumbprint: ${value}`,
      ];
      if (canAsk(invocation)) output.progress(["The server's certificate is not trusted.", ...facts].join('\n  '));
      return agrees('Is that the right thumbprint?');
    },
    async trustKey({ address, name, type, fingerprint, file }) {
      const facts = [`Needed for:  ${address}`, `Type:        ${type}`, `Fingerprint: ${fingerprint}`];
      const isGiven = agreed.hostKey?.includes(fingerprint);
      if (!isGiven && canAsk(invocation))
        output.progress([`The host key of ${name} is not known yet.`, ...facts].join('\n  '));
      const isTrusted = isGiven || (await agrees('Is that the right key?'));
      if (isTrusted) output.notice(`Adding the key of ${name} to ${file}.`);
      return isTrusted;
    },
    mayRepair: async ({ id, detail, repair }) =>
      agreed.repair?.includes(id) ||
      agrees(`${detail}\nThis would create ${repair.creates.join(', ')}.\n${repair.label}?`),
    onRepaired: ({ repair }) =>
      output.notice(`Created ${repair.creates.join(', ')}. Deleting the cluster leaves them in the account.`),
    onChecked(checks) {
      for (const check of checks
        .filter(({ id, status }) => status === 'warn' || [RANGES_CHECK, VERSION_CHECK].includes(id))
        .map(withFlags)) {
        output.event({ type: 'check', ...check });
        output.progress(...describeCheck(check));
      }
    },
  };
}
