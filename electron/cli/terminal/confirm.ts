import { createInterface } from 'node:readline/promises';
import { InputError } from '../../../shared/errors.ts';
import { Cancelled } from '../../runs/endings.ts';
import type { Invocation } from '../invocation.ts';

/** Has the user type `name`, unless `--yes` was given. `warning` is a sentence that says what will be lost. */
export async function confirmDeletion({ yes, interrupted }: Invocation, name: string, warning: string): Promise<void> {
  if (yes) return;
  const refusal = (why: string): InputError =>
    new InputError('not-confirmed', `${why}, so "${name}" was not deleted.`, {
      remedy: 'Add --yes to delete it without a question.',
    });
  if (!process.stdin.isTTY) throw refusal('There is no terminal to confirm on');
  using prompt = createInterface({ input: process.stdin, output: process.stderr });
  const typed = await prompt.question(`${warning} Type its name to confirm: `, { signal: interrupted }).catch(() => {
    throw new Cancelled('Nothing was deleted.');
  });
  if (typed.trim() !== name) throw refusal('That is not its name');
}
