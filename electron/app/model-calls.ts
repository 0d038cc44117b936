import { Readable } from 'node:stream';
import { InputError, messageOf } from '../../shared/errors.ts';
import type { ContextSource, ModelCallOutputs, ModelRequest, PickedCharm } from '../../shared/ipc-models.ts';
import type { CallInput } from '../../shared/ipc.ts';
import type { RunSnapshot } from '../../shared/runs.ts';
import * as engine from '../models/engine.ts';
import { timedOut } from '../runs/endings.ts';
import type { CallHandlers } from './dispatch.ts';
import type { FileDialogs } from './file-dialogs.ts';
import { readWholeLog } from './model-logs.ts';
import { beginRequest, checkRequest } from './model-requests.ts';
import type { OwnRuns } from './own-runs.ts';
import type { PickedFiles } from './picked-files.ts';
import { saveLog } from './save-files.ts';

const CHARMS = { name: 'Charms', extensions: ['charm', 'zip'] };
const ANSWER_LIMIT_MS = 30_000;

export function modelCallHandlers(
  runs: OwnRuns,
  dialogs: FileDialogs,
  picked: PickedFiles,
): Pick<CallHandlers, keyof ModelCallOutputs> {
  // Kept here so that Retry works after a reload, without the page storing a password.
  const asked = new Map<string, CallInput<'model.run'>>();

  function checkPaths(request: ModelRequest): void {
    if ('charm' in request) picked.checkCharm(request.charm);
  }

  async function start({ ref, request }: CallInput<'model.run'>): Promise<RunSnapshot> {
    picked.checkTarget(ref.target);
    checkPaths(request);
    const run = await runs.start(() => beginRequest(ref, request, withinLimit()));
    asked.set(run.id, { ref, request });
    return run;
  }

  async function readCharm(path: string): Promise<PickedCharm> {
    picked.checkCharm(path);
    return { path, info: await engine.readCharm(path) };
  }

  return {
    'contexts.list': () => Promise.all([undefined, ...picked.kubeconfigs].map(contextsIn)),
    'contexts.open': async () => {
      const kubeconfig = await dialogs.open('Open a kubeconfig');
      if (kubeconfig === undefined) return undefined;
      const contexts = await engine.listContexts(kubeconfig);
      if (contexts.length === 0)
        throw new InputError('invalid-kubeconfig', `${kubeconfig} has no contexts.`, { remedy: 'Open another file.' });
      picked.addKubeconfig(kubeconfig);
      return { kubeconfig, contexts };
    },
    'target.locate': async (target) => {
      picked.checkTarget(target);
      const { server, localCluster } = await engine.connectTarget(target);
      return { server, isLocal: localCluster !== undefined };
    },
    'models.list': (target) => {
      picked.checkTarget(target);
      return engine.listModels(target, withinLimit());
    },

    'charm.examples': async () => {
      const examples = await engine.listExampleCharms();
      for (const { path } of examples) picked.addCharm(path);
      return examples;
    },
    'charm.pick': async ({ kind }) => {
      const path = await (kind === 'file'
        ? dialogs.open('Choose a charm', CHARMS)
        : dialogs.openFolder("Choose a charm's folder"));
      if (path === undefined) return undefined;
      picked.addCharm(path);
      return readCharm(path);
    },
    'charm.read': ({ path }) => readCharm(path),

    'model.check': (request) => {
      checkPaths(request);
      return checkRequest(request);
    },
    'model.plan': ({ ref, request }) => {
      picked.checkTarget(ref.target);
      return engine.planUpgrade(ref, request, withinLimit());
    },
    'model.run': start,
    'model.retry': ({ id }) => {
      const again = asked.get(id);
      if (again) return start(again);
      throw new InputError('no-such-run', 'This window did not start that run.', { remedy: 'Start it afresh.' });
    },
    'model.cancel': ({ id }) => runs.cancel(id),
    'model.saveLog': ({ ref, filter }) => {
      picked.checkTarget(ref.target);
      return dialogs.save('Save log', `${ref.model}.log`, async (path) =>
        saveLog(path, Readable.from(await readWholeLog(ref, withinLimit())), filter),
      );
    },
  };
}

async function contextsIn(kubeconfig: string | undefined): Promise<ContextSource> {
  try {
    return { kubeconfig, contexts: await engine.listContexts(kubeconfig) };
  } catch (error) {
    return { kubeconfig, contexts: [], problem: messageOf(error) };
  }
}

function withinLimit(): AbortSignal {
  const late = new AbortController();
  setTimeout(() => late.abort(timedOut(ANSWER_LIMIT_MS, 'the API server')), ANSWER_LIMIT_MS).unref();
  return late.signal;
}
