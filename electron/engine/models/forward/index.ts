// `app open`: forwards an application's port to this machine's loopback address.
import type { ForwardRequest } from '../../../../shared/common/models/forward.ts';
import type { ModelRef } from '../../../../shared/common/models/views.ts';
import { reference, type Service, SERVICE } from '../../../../shared/node/kube/objects.ts';
import { openApplication } from '../applications/application.ts';
import { requireRights, rightsInRules } from '../../../../shared/node/kube/rights.ts';
import { Forward } from './forward.ts';
import { checkPort, likeliestPort, tcpPorts } from './ports.ts';

const RULES = [
  { apiGroups: [''], resources: ['pods/portforward'], verbs: ['get', 'create'] },
  { apiGroups: [''], resources: ['pods', 'services', 'secrets'], verbs: ['list', 'watch'] },
];

/** `signal` limits only the opening. The forward lasts until it is disposed of, or the application is removed. */
export async function openForward(
  ref: ModelRef,
  application: string,
  { port, localPort }: ForwardRequest,
  signal: AbortSignal,
): Promise<Forward> {
  checkPort(port);
  checkPort(localPort);
  const { model } = await openApplication(ref, application, signal);
  await requireRights(model.kube, rightsInRules(RULES, model.name), signal);
  const ports = tcpPorts(await model.kube.find<Service>(reference(SERVICE, application, model.name), signal));
  await using stack = new AsyncDisposableStack();
  const forward = stack.use(new Forward(model, application, port ?? likeliestPort(application, ports), ports));
  await forward.start(localPort, signal);
  stack.move();
  return forward;
}
