import type { ModelRequest } from '../../shared/ipc-models.ts';
import type { ModelRef } from '../../shared/models/views.ts';
import { checkResources } from '../models/applications/resources.ts';
import * as engine from '../models/engine.ts';
import { repositoryUrl } from '../models/images/registry.ts';
import type { Run } from '../runs/run.ts';

/** The engine's own checks that need no cluster, so that a wizard can stop at the page with the mistake. */
export async function checkRequest(request: ModelRequest): Promise<void> {
  if (request.operation === 'add-model' && request.repository !== undefined) repositoryUrl(request.repository);
  if (request.operation === 'deploy') checkResources(await engine.readCharm(request.charm), request.resources);
}

export async function beginRequest(ref: ModelRef, request: ModelRequest, signal: AbortSignal): Promise<Run> {
  switch (request.operation) {
    case 'add-model':
      return engine.addModel(ref, request);
    case 'remove-model':
      return engine.removeModel(await engine.planRemoval(ref, signal), request);
    case 'deploy':
      return engine.deployApplication(ref, { ...request, name: request.application });
    case 'refresh':
      return engine.refreshApplication(ref, request.application, request);
    case 'configure':
      return engine.configureApplication(ref, request.application, request);
    case 'scale':
      return engine.scaleApplication(ref, request.application, request.units);
    case 'remove-app':
      return engine.removeApplication(ref, request.application, request);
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
