import { type Answers, CLUSTERCTL_NAMES } from '../../../shared/common/answers.ts';
import { maskedManifests, maskedPlan, renderManifests } from '../../engine/answers/preview.ts';
import { settleAnswers, type SettleOptions } from '../../engine/answers/settle.ts';
import { namesVersion, withImageVersion } from '../../engine/answers/version.ts';
import { refuseTakenName } from '../../engine/clusters/operations/create.ts';
import { PreflightError } from '../../engine/clusters/preflight.ts';
import { ClusterStore } from '../../engine/clusters/store.ts';
import { platformNamed } from '../../engine/platforms/index.ts';
import type { Invocation } from '../invocation.ts';
import { type Agreed, preflightCallbacks, reportedChecks } from '../terminal/checks.ts';
import { runOnCluster } from './follow.ts';
import { type AnswerOptions, draftOf, resolveAloud } from './given-answers.ts';
import { chooseStorage, storageNamed } from './secret-storage.ts';

interface CreateOptions extends AnswerOptions, Agreed {
  dryRun?: boolean;
  secrets?: string;
}

/** As far as can be told without the account. A template cannot be read until any thumbprint is approved. */
async function settled(answers: Answers, placeOf: SettleOptions['placeOf']): Promise<Answers> {
  const { templates, info } = platformNamed(answers.platform);
  if (!templates || info.questions.some(({ kind, variable }) => kind === 'approval' && !answers.variables[variable]))
    return answers;
  return settleAnswers(answers, { placeOf });
}

export async function create(invocation: Invocation, name: string | undefined, options: CreateOptions): Promise<void> {
  const { output } = invocation;
  const wantedStorage = storageNamed(options.secrets);
  const draft = await draftOf(name, options);
  const given = await resolveAloud(invocation, draft, { approveLater: !options.dryRun });
  const exported = (key: string): string | undefined => (process.env[key] ? `$${key}` : undefined);
  const placeOf: SettleOptions['placeOf'] = (key) => draft.get(key)?.place ?? exported(CLUSTERCTL_NAMES[key]);
  // A create settles them again, once it can ask the account too.
  const isVersionOpen = !(await namesVersion(draft));
  const foreseen = await settled(isVersionOpen ? (await withImageVersion(given)).answers : given, placeOf);
  if (options.dryRun) {
    const manifests = await maskedManifests(foreseen);
    output.verbatim(renderManifests(manifests));
    const { addons } = await maskedPlan(foreseen);
    if (addons.length > 0) output.progress(['It would also get these add-ons:', ...addons].join('\n  '));
    return output.succeed({ manifests, addons });
  }

  // Before the question, which a refusal would make pointless.
  await refuseTakenName(new ClusterStore(given.name));
  const secretStorage = await chooseStorage(invocation, wantedStorage, given);
  const callbacks = { ...preflightCallbacks(invocation, options), placeOf, isVersionOpen };
  try {
    await runOnCluster(invocation, { operation: 'create', answers: given, secretStorage }, callbacks);
  } catch (error) {
    throw error instanceof PreflightError ? reportedChecks(error) : error;
  }
}
