import type { CheckResult } from '../../../shared/checks.ts';
import { checkMachine } from '../../clusters/checks.ts';
import { PLATFORMS } from '../../platforms/index.ts';
import type { Invocation } from '../invocation.ts';
import { type Output, Reported } from '../output.ts';

const MARKS = { pass: ['green', '✓'], warn: ['yellow', '!'], block: ['red', '✗'] } as const;

function remedyOf({ fix, command, alternative }: CheckResult): string[] {
  const settings = Object.entries(alternative?.answers ?? {}).map(([key, value]) => `--set ${key}=${value}`);
  const otherWay = alternative && `Or ${alternative.label.toLowerCase()}: add ${settings.join(' ')}.`;
  return [fix, command && `$ ${command}`, otherWay].filter((line) => line !== undefined);
}

export function describeCheck(output: Output, check: CheckResult, stream: NodeJS.WriteStream): string {
  const [colour, mark] = MARKS[check.status];
  const advice = remedyOf(check).map((line) => `\n    ${line}`);
  return `${output.style(colour, mark, stream)} ${check.title}: ${check.detail}${advice.join('')}`;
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

export async function doctor({ output }: Invocation): Promise<void> {
  const checks = await checkMachine({ ...PLATFORMS[0].info.defaults, name: 'doctor' });
  for (const check of checks) {
    output.event({ type: 'check', ...check });
    output.print(describeCheck(output, check, process.stdout));
  }
  refuseBlocked(checks, output.json ? undefined : 'Each fix is given above.');
  output.succeed({ checks });
}
