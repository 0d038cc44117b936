import { InputError } from '../../../shared/common/errors.ts';
import type { Listing } from '../../../shared/common/models/removal.ts';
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

/** As `confirmDeletion`, with lists of what goes. They are shown even when no question is asked. */
export async function confirmLosses(
  invocation: Invocation,
  name: string,
  summary: string,
  listings: readonly Listing[] = [],
): Promise<void> {
  const lists = listings
    .filter(({ items }) => items.length > 0)
    .map(({ heading, items }) => [`${heading}:`, ...items].join('\n  '));
  const warning = [summary, ...lists].join('\n');
  if (invocation.yes) return invocation.output.progress(warning);
  try {
    await confirmDeletion(invocation, name, lists.length > 0 ? `${warning}\n` : warning);
  } catch (error) {
    if (!(error instanceof InputError) || process.stdin.isTTY) throw error;
    throw new InputError(error.code, `${warning}\nThere is no terminal to confirm that on, so nothing was changed.`, {
      remedy: 'Add --yes to go ahead without a question.',
    });
  }
}

/** Refuses, listing `volumes` a line each, unless a flag says what becomes of them. `--yes` never chooses. */
export function requireStorageChoice(options: StorageOptions, subject: string, volumes: readonly string[]): void {
  if (volumes.length === 0 || options.keepStorage || options.destroyStorage) return;
  throw new InputError('storage-choice-needed', [`${subject} has these volumes:`, ...volumes].join('\n  '), {
    remedy: 'Add --keep-storage to keep them, or --destroy-storage to destroy them. Nothing was changed.',
  });
}
