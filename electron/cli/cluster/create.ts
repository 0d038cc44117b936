import { maskedManifests, renderManifests } from '../../answers/preview.ts';
import { createCluster, refuseTakenName } from '../../clusters/operations.ts';
import { ClusterStore } from '../../clusters/store.ts';
import type { Invocation } from '../invocation.ts';
import { followClusterRun } from './follow.ts';
import { type AnswerOptions, draftOf, resolveAloud } from './given-answers.ts';
import { passChecks } from './pass-checks.ts';
import { chooseStorage, storageNamed } from './secret-storage.ts';

interface CreateOptions extends AnswerOptions {
  dryRun?: boolean;
  secrets?: string;
  repair?: string[];
}

export async function create(invocation: Invocation, name: string | undefined, options: CreateOptions): Promise<void> {
  const { output, timeoutMs, interrupted } = invocation;
  const wantedStorage = storageNamed(options.secrets);
  const given = await resolveAloud(invocation, await draftOf(name, options), { approveLater: !options.dryRun });
  if (options.dryRun) {
    const manifests = await maskedManifests(given);
    output.verbatim(renderManifests(manifests));
    return output.succeed({ manifests });
  }

  await refuseTakenName(new ClusterStore(given.name));
  // Before the checks, whose repairs change the account.
  const storage = await chooseStorage(invocation, wantedStorage, given);
  const answers = await passChecks(invocation, given, options.repair ?? []);
  interrupted.throwIfAborted();
  await followClusterRun(invocation, await createCluster(answers, { timeoutMs, storage }));
}
