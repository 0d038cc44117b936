import type { Answers } from '../../../../shared/common/answers.ts';
import type { CheckResult, Finding } from '../../../../shared/common/checks.ts';
import { toFailure } from '../../../../shared/common/errors.ts';
import { checkImages } from './image-check.ts';
import { checkNetwork } from './network-check.ts';
import { checkQuota } from './quota-check.ts';
import { openSubscription } from './resource-manager.ts';
import { checkIdentity, checkRights } from './rights.ts';
import { isRefusal, settle } from './settle.ts';
import { checkSizes, sizesIn } from './sizes.ts';

async function result(id: string, title: string, finding: Promise<Finding>): Promise<CheckResult> {
  try {
    return { id, title, ...(await finding) };
  } catch (error) {
    const { message, remedy } = toFailure(error);
    const fix = isRefusal(error) ? 'Make sure of it yourself.' : remedy;
    return { id, title, status: 'warn', detail: `Not checked. ${message}`, fix };
  }
}

export async function runChecks(given: Answers, signal: AbortSignal): Promise<CheckResult[]> {
  // A template of the user's chooses all of these in its own way.
  if (given.template) return [];
  const subscription = await openSubscription(given, signal);
  const listing = sizesIn(subscription, given);
  const answers = { ...given, variables: { ...given.variables, ...(await settle(subscription, given, listing)) } };
  const sizes = await listing.catch(() => undefined);
  const wasChosen = given.variables.AZURE_MACHINE_IDENTITY !== 'auto';
  return Promise.all([
    result('azure-rights', 'Rights', checkRights(subscription, answers)),
    result('azure-identity', 'Control planes’ identity', checkIdentity(subscription, answers, wasChosen)),
    result(
      'azure-sizes',
      'VM sizes',
      listing.then((all) => checkSizes(all, answers)),
    ),
    result(
      'azure-quota',
      'Quota',
      listing.then((all) => checkQuota(subscription, all, answers)),
    ),
    result('azure-image', 'Machine image', checkImages(subscription, answers, signal, sizes)),
    result('azure-network', 'Network', checkNetwork(subscription, answers)),
  ]);
}
