// Starting and cancelling runs, and the guards on what the page's requests may name.
import { InputError } from '../../../shared/common/errors.ts';
import type { CallInput } from '../../../shared/common/ipc/contract.ts';
import type { OperationRequest, RequestBody } from '../../../shared/common/requests.ts';
import type { RunSnapshot } from '../../../shared/common/runs.ts';
import { credentialQuestions } from '../../engine/clusters/operations/credentials.ts';
import { upgradeQuestions } from '../../engine/clusters/operations/upgrade/index.ts';
import { startOperation } from '../../engine/operations.ts';
import { badRequest, type CallHandlers, type Parts } from '../dispatch.ts';
import type { PickedFiles } from '../picked-files.ts';
import { withinLimit } from './limits.ts';
import type { PageAnswers } from './page-answers.ts';

/** Their dialogs wait with no Cancel, and their planning only reads from the API server. */
const SHORT_PLANNING = new Set(['remove-model', 'upgrade-model', 'upgrade-operator']);

export const isFromStore = (charm: string): boolean => /^ch:[a-z][a-z0-9-]*$/.test(charm);

/** By the names of the fields, so an operation that uses the same names is guarded too. */
export function checkPicked(request: OperationRequest | RequestBody, picked: PickedFiles): void {
  if ('command' in request) throw badRequest('Only the command line runs commands.');
  if ('ref' in request) picked.checkTarget(request.ref.target);
  if ('file' in request) picked.check('path', request.file);
  if ('output' in request) picked.check('output', request.output);
  if ('bundle' in request) picked.check('charm', request.bundle);
  if ('charm' in request) {
    if (!isFromStore(request.charm)) picked.check('charm', request.charm);
    for (const given of Object.values(request.resources ?? {}))
      if (typeof given === 'string') picked.check('path', given);
  }
  if (!('destination' in request)) return;
  const { destination } = request;
  if (destination.to === 'directory') picked.check('path', destination.directory);
  if (destination.to === 'target') picked.checkTarget(destination.target);
  if (destination.to === 'back' && Object.keys(destination).length > 1)
    throw badRequest('Only the command line has options for taking a cluster back.');
}

/** The request with the secrets in place of their tickets. */
async function accept(request: OperationRequest, page: PageAnswers): Promise<OperationRequest> {
  if ('answers' in request) return { ...request, answers: await page.accept(request.answers) };
  if (!('variables' in request && request.variables)) return request;
  return { ...request, variables: page.acceptVariables(request.variables, await upgradeQuestions(request.name)) };
}

export function runCallHandlers(
  { runs, picked }: Parts,
  page: PageAnswers,
): Pick<CallHandlers, `run.${'start' | 'retry' | 'cancel'}`> {
  const retriable = new Map<string, OperationRequest>();

  async function start({ request, secrets: typed }: CallInput<'run.start'>): Promise<RunSnapshot> {
    checkPicked(request, picked);
    const run = await runs.start(async (closing) => {
      const secrets =
        typed && 'name' in request ? page.acceptVariables(typed, await credentialQuestions(request.name)) : undefined;
      const signal = SHORT_PLANNING.has(request.operation) ? AbortSignal.any([closing, withinLimit()]) : closing;
      return startOperation(await accept(request, page), { secrets, signal });
    });
    // Other runs on a cluster are resumed or asked for afresh, so their passphrases and answers are not kept.
    if ('ref' in request || 'addon' in request || request.operation === 'load') retriable.set(run.id, request);
    return run;
  }

  return {
    'run.start': start,
    'run.retry': ({ id }) => {
      const request = retriable.get(id);
      if (request) return start({ request });
      throw new InputError('no-such-run', 'This window did not start that run.', { remedy: 'Start it afresh.' });
    },
    'run.cancel': ({ id }) => runs.cancel(id),
  };
}
