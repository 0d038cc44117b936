import type { ModelRequest, RequestFor } from '../../../shared/common/ipc/models.ts';
import type { RemovalPreview } from '../../../shared/common/models/removal.ts';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import { checkDeployRequest, type DeployRequest } from '../../engine/models/applications/deploy.ts';
import { deployBundle } from '../../engine/models/bundles/index.ts';
import * as engine from '../../engine/models/index.ts';
import { repositoryUrl } from '../../engine/settings/image-repository.ts';
import { relateApplications, unrelateApplications } from '../../engine/models/relations/index.ts';
import type { Run } from '../../engine/runs/run.ts';

type CharmRequest = RequestFor<'deploy' | 'refresh'>;

export const isFromStore = ({ charm }: CharmRequest): boolean => /^ch:[a-z][a-z0-9-]*$/.test(charm);

function forEngine({ operation, application, resources, files, ...rest }: CharmRequest): DeployRequest {
  return { ...rest, name: application, resources: { ...resources, ...files } };
}

/** The engine's own checks that need no cluster, so that a wizard can stop at the page with the mistake. */
export async function checkRequest(request: ModelRequest): Promise<void> {
  if (request.operation === 'add-model' && request.repository !== undefined) repositoryUrl(request.repository);
  // What Charmhub supplies is known only once the deploy has asked it.
  if (request.operation === 'deploy' && !isFromStore(request))
    await checkDeployRequest(await engine.readCharm(request.charm), forEngine(request));
}

export async function previewRemoval(
  ref: ModelRef,
  application: string | undefined,
  signal: AbortSignal,
): Promise<RemovalPreview> {
  return application === undefined
    ? engine.previewModelRemoval(await engine.openRemains(ref, signal), signal)
    : engine.previewApplicationRemoval(await engine.openRemovable(ref, application, signal), signal);
}

export async function beginRequest(ref: ModelRef, request: ModelRequest, signal: AbortSignal): Promise<Run> {
  switch (request.operation) {
    case 'add-model':
      return engine.addModel(ref, request);
    case 'remove-model':
      return engine.removeModel(await engine.openRemains(ref, signal), request);
    case 'deploy':
      return engine.deployApplication(ref, forEngine(request));
    case 'deploy-bundle':
      return deployBundle(ref, request);
    case 'refresh':
      return engine.refreshApplication(ref, request.application, forEngine(request));
    case 'configure':
      return engine.configureApplication(ref, request.application, request);
    case 'scale':
      return engine.scaleApplication(ref, request.application, request.units, request);
    case 'relate':
      return relateApplications(ref, ...request.endpoints);
    case 'unrelate':
      return unrelateApplications(ref, ...request.endpoints, request);
    case 'remove-app':
      return engine.removeApplication(ref, request.application, request);
    case 'remove-volume':
      return engine.removeVolume(ref, request);
    case 'run-action':
      return engine.runAction(ref, request.unit, request.action, request.params);
    case 'resolve':
      return engine.resolveUnit(ref, request.unit, request);
    case 'upgrade': {
      const { application } = request;
      return application === undefined
        ? engine.upgradeModel(ref, request, { signal })
        : engine.upgradeOperator(ref, { ...request, application }, { signal });
    }
  }
}
