import { messageOf } from '../../../shared/common/errors.ts';
import { isPodReady, type Pod } from '../../../shared/node/kube/workloads.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { POD } from '../../../shared/node/kube/objects.ts';
import type { Reporter } from './reporter.ts';

/**
 * No container outlives its node, but after a restart every pod still says that it is ready. This does what the node
 * controller would after a minute of silence. The kubelet then reports each pod afresh.
 */
export async function markPodsNotReady(kube: Kube, reporter: Reporter, signal: AbortSignal): Promise<void> {
  const notReady = { type: 'Ready', status: 'False', lastTransitionTime: new Date().toISOString() };
  try {
    for (const pod of (await kube.list<Pod>(POD, undefined, signal)).items.filter(isPodReady)) {
      const conditions = pod.status?.conditions?.map((condition) =>
        condition.type === 'Ready' ? notReady : condition,
      );
      await kube.patch(pod, { status: { conditions } }, '/status', signal);
    }
  } catch (error) {
    signal.throwIfAborted();
    // A user's webhook may refuse, and it cannot run before the kubelet does.
    reporter.say('warn', `Some pods may look ready before they are: ${messageOf(error)}`);
  }
}
