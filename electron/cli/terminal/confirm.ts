import { InputError } from '../../../shared/errors.ts';
import type { StorageOptions } from '../grammar/storage.ts';
import type { Invocation } from '../invocation.ts';
import { askLine } from './ask.ts';

/** Has the user type `name`, unless `--yes` was given. `warning` is a sentence that says what will be lost. */
export async function confirmDeletion(invocation: Invocation, name: string, warning: string): Promise<void> {
  if (invocation.yes) return;
  const refusal = (why: string): InputError =>
    new InputError('not-confirmed', `${why}, so "${name}" was not deleted.`, {
      remedy: 'Add --yes to delete it without a question.',
    });
  if (!process.stdin.isTTY) throw refusal('There is no terminal to confirm on');
  if ((await askLine(invocation, `${warning} Type its name to confirm: `)) !== name)
    throw refusal('That is not its name');
}

/** Refuses, listing `volumes` a line each, unless a flag says what becomes of them. `--yes` never chooses. */
export function requireStorageChoice(options: StorageOptions, subject: string, volumes: readonly string[]): void {
  if (volumes.length === 0 || options.keepStorage || options.destroyStorage) return;
  throw new InputError('storage-choice-needed', [`${subject} has these volumes:`, ...volumes].join('\n  '), {
    remedy: 'Add --keep-storage to keep them, or --destroy-storage to destroy them. Nothing was changed.',
  });
}
