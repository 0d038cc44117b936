import { type Answers, CLUSTERCTL_NAMES } from '../../../shared/common/answers.ts';
import type { Draft } from '../../engine/answers/draft.ts';
import { maskedManifests, renderManifests } from '../../engine/answers/preview.ts';
import { createCluster, refuseTakenName } from '../../engine/clusters/operations/create.ts';
import { ClusterStore } from '../../engine/clusters/store.ts';
import { platformNamed } from '../../engine/platforms/index.ts';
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

/** As far as can be told without the account. A template cannot be read until any thumbprint is approved. */
async function settled(answers: Answers, draft: Draft): Promise<Answers> {
  const { templates, info } = platformNamed(answers.platform);
  if (!templates || info.questions.some(({ kind, variable }) => kind === 'approval' && !answers.variables[variable]))
    return answers;
  const { settleAnswers } = await import('../../engine/answers/settle.ts');
  const exported = (name: string): string | undefined => (process.env[name] ? `$${name}` : undefined);
  return settleAnswers(answers, { placeOf: (key) => draft.get(key)?.place ?? exported(CLUSTERCTL_NAMES[key]) });
}

export async function create(invocation: Invocation, name: string | undefined, options: CreateOptions): Promise<void> {
  const { output, timeoutMs, interrupted } = invocation;
  const wantedStorage = storageNamed(options.secrets);
  const draft = await draftOf(name, options);
  const given = await resolveAloud(invocation, draft, { approveLater: !options.dryRun });
  // A create settles them again, once it can ask the account too.
  const foreseen = await settled(given, draft);
  if (options.dryRun) {
    const manifests = await maskedManifests(foreseen);
    output.verbatim(renderManifests(manifests));
    return output.succeed({ manifests });
  }

  await refuseTakenName(new ClusterStore(given.name));
  // Before the checks, whose repairs change the account.
  const storage = await chooseStorage(invocation, wantedStorage, given);
  const answers = await passChecks(invocation, given, options.repair ?? []);
  if (answers !== given) await settled(answers, draft);
  interrupted.throwIfAborted();
  await followClusterRun(invocation, await createCluster(answers, { timeoutMs, storage }));
}
