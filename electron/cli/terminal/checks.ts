// How a check's result reads.
import type { CheckResult } from '../../../shared/common/checks.ts';
import { type Piece, Reported } from '../output.ts';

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

export function refuseBlocked(checks: CheckResult[], remedy?: string): void {
  const blocked = checks.filter(({ status }) => status === 'block');
  if (blocked.length === 0) return;
  const message = `Not ready: ${blocked.map(({ detail }) => detail).join(' ')}`;
  throw new Reported(
    { code: 'check-failed', message, remedy: remedy ?? blocked.flatMap(remedyOf).join('\n') },
    { checks },
  );
}
