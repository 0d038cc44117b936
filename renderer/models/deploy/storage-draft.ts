// What is typed for a charm's storage. A field that is left empty follows the charm.
import { readCount } from '../../../shared/common/counts.ts';
import { toFailure } from '../../../shared/common/errors.ts';
import type { CharmInfo } from '../../../shared/common/models/charm.ts';
import {
  chooseStorage,
  type StorageChoice,
  type StorageChoices,
} from '../../../shared/common/models/storage-choices.ts';
import type { Problems } from '../forms/values.ts';

export type StorageDraft = Record<keyof StorageChoice, string>;

export const NO_STORAGE_CHOICE: StorageDraft = { size: '', storageClass: '', count: '' };

/** The charm's own limits are for `chooseStorage` to name. */
const ANY_COUNT = { min: 0, max: Number.MAX_SAFE_INTEGER };

function choiceOf({ size, storageClass, count }: StorageDraft): StorageChoice {
  return {
    ...(size.trim() && { size: size.trim() }),
    ...(storageClass.trim() && { storageClass: storageClass.trim() }),
    ...(count.trim() && { count: readCount(count, ANY_COUNT) ?? Number.NaN }),
  };
}

export function storageChoices(drafts: Record<string, StorageDraft>): StorageChoices {
  const choices = Object.entries(drafts).map(([name, draft]) => [name, choiceOf(draft)] as const);
  return Object.fromEntries(choices.filter(([, choice]) => Object.keys(choice).length > 0));
}

export function storageProblems(charm: CharmInfo, name: string, draft: StorageDraft): Problems {
  const problemWith = (field: string, value: string | number): string | undefined => {
    if (Number.isNaN(value)) return 'Give a whole number, such as 2.';
    try {
      chooseStorage(charm, { [name]: { [field]: value } });
      return undefined;
    } catch (error) {
      const { message, remedy } = toFailure(error);
      return `${message} ${remedy}`;
    }
  };
  return Object.fromEntries(
    Object.entries(choiceOf(draft)).map(([field, value]) => [field, problemWith(field, value)]),
  );
}
