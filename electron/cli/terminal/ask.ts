import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import type { Question } from '../../../shared/common/platforms.ts';
import { Cancelled } from '../../engine/runs/endings.ts';
import type { Invocation } from '../invocation.ts';
import { printable } from '../output.ts';

export function canAsk({ output }: Invocation): boolean {
  return process.stdin.isTTY && process.stderr.isTTY && !output.json;
}

const cancelled = (): never => {
  throw new Cancelled('Nothing was changed.');
};

/** The end of the input counts as an interrupt. */
export async function askLine({ output, interrupted }: Invocation, prompt: string): Promise<string> {
  output.clearWait();
  using lines = createInterface({ input: process.stdin, output: process.stderr, signal: interrupted });
  lines.setPrompt(printable(prompt));
  lines.prompt();
  for await (const line of lines) return line.trim();
  process.stderr.write('\n');
  return cancelled();
}

/** Shows nothing of what is typed. With `several`, it reads lines up to an empty one. */
export async function askHidden({ output, interrupted }: Invocation, prompt: string, several = false): Promise<string> {
  output.clearWait();
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  // Echo is off from here on, so the prompt comes after.
  using lines = createInterface({
    input: process.stdin,
    output: nowhere,
    terminal: true,
    historySize: 0,
    signal: interrupted,
  });
  process.stderr.write(printable(prompt));
  const typed: string[] = [];
  try {
    for await (const line of lines) {
      if (!several) return line;
      if (line === '') return typed.join('\n');
      typed.push(line);
    }
    return cancelled();
  } finally {
    process.stderr.write('\n');
  }
}

/** Nothing, where there is no terminal to ask on. */
export function secretAsker(invocation: Invocation): ((question: Question) => Promise<string>) | undefined {
  if (!canAsk(invocation)) return undefined;
  return ({ label, variable, kind }) => {
    const several = kind === 'lines';
    const name = label === variable ? label : `${label} (${variable})`;
    return askHidden(invocation, `${name}${several ? ', then an empty line' : ''}: `, several);
  };
}
