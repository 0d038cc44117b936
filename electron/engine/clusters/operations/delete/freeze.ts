// Controllers make again what is deleted under them, so a cluster that is being emptied refuses it.
import { type Admission, enforce, lift } from '../../../../../shared/node/kube/admission.ts';
import { hasStatus, type Kube } from '../../../../../shared/node/kube/client.ts';
import { type Manifest, VOLUME_CLAIM } from '../../../../../shared/node/kube/objects.ts';
import { pollUntil } from '../../../../../shared/node/async/wait.ts';

const NAME = 'slipway-deleting';

const IS_ALLOWED = `request.resource.resource == 'services'
  ? object.spec.type != 'LoadBalancer' || (oldObject != null && oldObject.spec.type == 'LoadBalancer')
  : request.resource.resource == 'pods'
    && !(has(object.spec.volumes) && object.spec.volumes.exists(v, has(v.persistentVolumeClaim) || has(v.ephemeral)))`;

const FREEZE: Admission = {
  metadata: { name: NAME },
  requests: [
    { resources: ['pods', 'persistentvolumeclaims'], operations: ['CREATE'] },
    { resources: ['services'], operations: ['CREATE', 'UPDATE'] },
  ],
  allows: IS_ALLOWED,
  message: 'Slipway is deleting this cluster.',
};

const PROBE: Manifest = {
  ...VOLUME_CLAIM,
  metadata: { name: NAME, namespace: 'default' },
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1' } } },
};

/** Resolves once the cluster refuses new claims, pods with claims, and load balancers. */
export async function freeze(kube: Kube, signal: AbortSignal): Promise<void> {
  await enforce(kube, FREEZE, signal);
  const isRefused = (): Promise<boolean> =>
    kube.apply(PROBE, signal, { dryRun: true }).then(
      () => false,
      (error: unknown) => hasStatus(error, 400, 403, 422) || Promise.reject(error),
    );
  await pollUntil(isRefused, signal, 200);
}

export function thaw(kube: Kube, signal: AbortSignal): Promise<void> {
  return lift(kube, NAME, signal);
}
