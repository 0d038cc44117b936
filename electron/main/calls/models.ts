import { Readable } from 'node:stream';
import { shell } from 'electron';
import { InputError, messageOf } from '../../../shared/common/errors.ts';
import type { ContextSource, ModelCallOutputs } from '../../../shared/common/ipc/models.ts';
import { listContexts } from '../../../shared/node/kube/load-kubeconfig.ts';
import { checkDeployRequest } from '../../engine/models/applications/deploy.ts';
import { openRemovable, previewApplicationRemoval } from '../../engine/models/applications/remove.ts';
import { readCharm } from '../../engine/models/charms/read-charm.ts';
import { openForward } from '../../engine/models/forward/index.ts';
import { repositoryUrl } from '../../engine/settings/image-repository.ts';
import { readRelationData } from '../../engine/models/relations/data.ts';
import { openRemains } from '../../engine/models/remains.ts';
import { previewModelRemoval } from '../../engine/models/remove-model.ts';
import { connectTarget } from '../../engine/clusters/target.ts';
import { previewUpgrade } from '../../engine/models/upgrade/upgrade.ts';
import { listModels } from '../../engine/models/views/list-models.ts';
import { withinLimit } from './limits.ts';
import type { CallHandlers, Parts } from '../dispatch.ts';
import { readWholeLog } from '../log-view/model-logs.ts';
import { checkPicked, isFromStore } from './runs.ts';
import { saveLog } from '../save-files.ts';

export function modelCallHandlers({ dialogs, picked, forwards }: Parts): Pick<CallHandlers, keyof ModelCallOutputs> {
  return {
    'contexts.list': () => Promise.all([undefined, ...picked.kubeconfigs].map(contextsIn)),
    'contexts.open': async () => {
      const kubeconfig = await dialogs.open('Open a kubeconfig');
      if (kubeconfig === undefined) return undefined;
      const contexts = await listContexts(kubeconfig);
      if (contexts.length === 0)
        throw new InputError('kubeconfig-invalid', `${kubeconfig} has no contexts.`, { remedy: 'Open another file.' });
      picked.add('kubeconfig', kubeconfig);
      return { kubeconfig, contexts };
    },
    'target.locate': async (target) => {
      picked.checkTarget(target);
      const { server, sideloadCluster } = await connectTarget(target);
      return { server, takesImages: sideloadCluster !== undefined };
    },
    'models.list': (target) => {
      picked.checkTarget(target);
      return listModels(target, withinLimit());
    },

    'relation.data': ({ ref, id }) => readRelationData(ref, id, {}, withinLimit()),

    'forward.open': async ({ ref, application, port }) =>
      forwards.add(ref, await openForward(ref, application, { port }, withinLimit())),
    'forward.browse': async ({ ref, application }) => {
      const forward = forwards.find(ref, application);
      if (!forward) throw new InputError('not-open', `"${application}" is not open.`, { remedy: 'Open it again.' });
      await shell.openExternal(forward.url);
    },
    'forward.close': ({ ref, application }) => forwards.close(ref, application),

    'model.check': async (request) => {
      checkPicked(request, picked);
      if (request.operation === 'add-model' && request.repository !== undefined) repositoryUrl(request.repository);
      // What Charmhub supplies is known only once the deploy has asked it.
      if (request.operation === 'deploy' && !isFromStore(request.charm))
        await checkDeployRequest(await readCharm(request.charm), request);
    },
    'model.plan': (request) => previewUpgrade(request, withinLimit()),
    'model.previewRemoval': async ({ ref, application }) => {
      const signal = withinLimit();
      return application === undefined
        ? previewModelRemoval(await openRemains(ref, signal), signal)
        : previewApplicationRemoval(await openRemovable(ref, application, signal), signal);
    },
    'model.saveLog': ({ ref, filter }) =>
      dialogs.save('Save log', `${ref.model}.log`, async (path) =>
        saveLog(path, Readable.from(await readWholeLog(ref, withinLimit())), filter),
      ),
  };
}

async function contextsIn(kubeconfig: string | undefined): Promise<ContextSource> {
  try {
    return { kubeconfig, contexts: await listContexts(kubeconfig) };
  } catch (error) {
    return { kubeconfig, contexts: [], problem: messageOf(error) };
  }
}
