// What scaling and upgrading share: each change gets a dry run first, so that a refusal changes nothing.
import { InputError, messageOf } from '../../../../shared/common/errors.ts';
import { hasStatus } from '../../../../shared/node/kube/client.ts';
import type { ManagementCluster } from '../session/management.ts';
import type { CapiObject } from '../view/view.ts';

/** A merge patch, and the answer that a refusal of the patch is reported on. */
export interface Change {
  object: CapiObject;
  patch: object;
  field: string;
}

export function refusal(field: string, message: string, remedy = 'Correct that and try again.'): InputError {
  return new InputError('invalid-change', message, {
    remedy: `${remedy} Nothing was changed.`,
    problems: [{ field, message }],
  });
}

export async function attributeRefusal(field: string, attempt: Promise<unknown>): Promise<void> {
  try {
    await attempt;
  } catch (error) {
    throw hasStatus(error, 400, 403, 422) ? refusal(field, messageOf(error)) : error;
  }
}

export async function tryChanges(management: ManagementCluster, changes: readonly Change[]): Promise<void> {
  const { client } = management;
  for (const { object, patch, field } of changes) {
    const attempt = async (signal: AbortSignal): Promise<unknown> => {
      const path = `${await client.collectionPath(object, object.metadata.namespace, signal)}/${object.metadata.name}`;
      const request = { method: 'PATCH', body: patch, contentType: 'application/merge-patch+json', signal };
      return client.request(`${path}?dryRun=All&fieldValidation=Strict`, request);
    };
    await attributeRefusal(field, management.retryTransient(`the ${object.kind} to be checked`, attempt));
  }
}
