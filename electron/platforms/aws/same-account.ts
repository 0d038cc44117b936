// Signed in to another account, the controller would find nothing to delete, and a cluster that still costs money
// would be forgotten. So a cluster keeps the number of the account that it was first run with.
import { join } from 'node:path';
import * as z from 'zod/mini';
import { SlipwayError } from '../../../shared/errors.ts';
import { StoredFormat } from '../../storage/stored.ts';
import type { SystemSetting } from '../platform.ts';
import { identityOf } from './identity.ts';
import { refusal } from './refusals.ts';
import type { Session } from './session.ts';

const OWNER = new StoredFormat(1, z.object({ account: z.string() }));

export async function requireSameAccount(session: Session, { folder, purpose }: SystemSetting): Promise<void> {
  const path = join(folder, 'aws-account.json');
  const owner = await OWNER.read(path);
  const identity = await identityOf(session).catch((error: unknown) => {
    if (owner && purpose === 'delete') throw refusal(error);
    // Other runs lose nothing by going on, and the controller reports what is wrong.
    return undefined;
  });
  if (!identity) return;
  if (!owner) return OWNER.write(path, { account: identity.account });
  if (owner.account === identity.account) return;
  const message = `This cluster is in AWS account ${owner.account}, but the credentials are those of ${identity.arn}.`;
  throw new SlipwayError('aws-wrong-account', message, {
    remedy: `Use credentials for account ${owner.account}. Check the profile, and the AWS_ variables in your environment.`,
  });
}
