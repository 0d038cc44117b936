import type { Answers } from '../../../../shared/common/answers.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import type { KubeObject } from '../../../../shared/node/kube/objects.ts';
import { parseServer, serverOf, thumbprintOf } from './server.ts';
import { API_VERSION } from './template.ts';

interface Connecting extends KubeObject {
  spec: { server?: string; thumbprint?: string };
}

/** After vCenter's certificate is renewed. A VM that is being deleted no longer follows its cluster, so each is told. */
export async function adoptThumbprint(kube: Kube, answers: Answers, signal: AbortSignal): Promise<void> {
  const [{ host }, thumbprint] = [serverOf(answers), thumbprintOf(answers)];
  for (const kind of ['VSphereCluster', 'VSphereVM']) {
    const { items } = await kube.list<Connecting>({ apiVersion: API_VERSION, kind }, undefined, signal);
    const stale = items.filter(
      ({ spec }) => parseServer(spec.server ?? '')?.host === host && spec.thumbprint !== thumbprint,
    );
    for (const object of stale) await kube.patch(object, { spec: { thumbprint } }, '', signal);
  }
}
