import type { RequestBody } from '../../../shared/common/requests.ts';

export const BLANK = { name: '', repository: '', username: '', password: '', skipPush: false, storageClass: '' };
export type ModelDraft = typeof BLANK;

export function addRequest(draft: ModelDraft): RequestBody<'add-model'> {
  const repository = draft.repository.trim() || undefined;
  const username = draft.username.trim();
  return {
    operation: 'add-model',
    repository,
    credentials: repository && username ? { username, password: draft.password } : undefined,
    skipPush: repository !== undefined && draft.skipPush,
    storageClass: draft.storageClass.trim() || undefined,
  };
}
