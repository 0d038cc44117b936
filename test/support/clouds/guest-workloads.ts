// A played guest runs no pod, so this reports each add-on's workload as its controller would once the pods were ready.
import type { Kube } from '../../../shared/node/kube/client.ts';
import { DAEMON_SET, DEPLOYMENT } from '../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../shared/node/kube/retry.ts';
import { watchKinds } from '../../../shared/node/kube/watch.ts';

const ADDON_NAMESPACES = ['kube-system', 'vmware-system-csi', 'gce-pd-csi-driver', 'slipway-storage'];

function readyStatus({ kind, metadata, spec }: any) {
  const counts =
    kind === DAEMON_SET.kind
      ? ['desiredNumberScheduled', 'currentNumberScheduled', 'updatedNumberScheduled', 'numberReady', 'numberAvailable']
      : ['replicas', 'updatedReplicas', 'readyReplicas', 'availableReplicas'];
  return {
    observedGeneration: metadata.generation,
    ...Object.fromEntries(counts.map((count) => [count, spec.replicas ?? 1])),
  };
}

export function playWorkloads(guest: Kube, onError: (error: unknown) => void, signal: AbortSignal) {
  const reported = new Set<string>();
  function report(workloads: any[]) {
    for (const workload of workloads) {
      const { uid, generation, namespace } = workload.metadata;
      if (!ADDON_NAMESPACES.includes(namespace) || reported.has(`${uid} ${generation}`)) continue;
      reported.add(`${uid} ${generation}`);
      const patch = () => guest.patch(workload, { status: readyStatus(workload) }, '/status', signal);
      retryTransient(patch, signal).catch(onError);
    }
  }
  watchKinds(guest, [DAEMON_SET, DEPLOYMENT], report, signal);
}
