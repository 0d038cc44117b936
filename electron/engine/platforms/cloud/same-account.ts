// Signed in to another account, a provider would find nothing to delete, and a cluster that still costs money
// would be forgotten. So a cluster keeps the id of the account that it was first run with.
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Answers } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import type { Owner } from '../account.ts';
import type { SystemSetting } from '../platform.ts';
import { StoredFormat } from '../../../../shared/node/storage/stored.ts';

const owners = new StoredFormat(1, z.object({ account: z.string() }));

export async function requireSameOwner(
  answers: Answers,
  { folder, purpose }: SystemSetting,
  signal: AbortSignal,
  findOwner: () => Promise<Owner | undefined>,
): Promise<void> {
  const path = join(folder, `${answers.platform}-account.json`);
  const first = await owners.read(path);
  const now = await findOwner().catch((error: unknown) => {
    signal.throwIfAborted();
    if (first && purpose === 'delete') throw error;
    // Other runs lose nothing by going on, and the provider reports what is wrong.
    return undefined;
  });
  if (!now) return;
  if (!first) return owners.write(path, { account: now.id });
  if (first.account === now.id) return;
  throw new SlipwayError(
    `${answers.platform}-wrong-account`,
    `This cluster is in the ${now.noun} ${first.account}, but the credentials are those of ${now.holder}.`,
    { remedy: `Use credentials for that ${now.noun}. Check which ones your environment and your profiles give.` },
  );
}
