// Controllers make again what is deleted under them, so a cluster that is being emptied refuses it.
import { hasStatus, type Kube } from '../../../../../shared/node/kube/client.ts';
import { type Manifest, VOLUME_CLAIM } from '../../../../../shared/node/kube/objects.ts';
import { pollUntil } from '../../../../../shared/node/async/wait.ts';

const NAME = 'slipway-deleting';
const apiVersion = 'admissionregistration.k8s.io/v1';

const IS_ALLOWED = `request.resource.resource == 'services'
  ? object.spec.type != 'LoadBalancer' || (oldObject != null && oldObject.spec.type == 'LoadBalancer')
  : request.resource.resource == 'pods'
    && !(has(object.spec.volumes) && object.spec.volumes.exists(v, has(v.persistentVolumeClaim) || has(v.ephemeral)))`;

const inCore = (resources: string[], operations: string[]): object => ({
  apiGroups: [''],
  apiVersions: ['v1'],
  resources,
  operations,
});

const POLICY: Manifest = {
  apiVersion,
  kind: 'ValidatingAdmissionPolicy',
  metadata: { name: NAME },
  spec: {
    matchConstraints: {
      resourceRules: [
        inCore(['pods', 'persistentvolumeclaims'], ['CREATE']),
        inCore(['services'], ['CREATE', 'UPDATE']),
      ],
    },
    validations: [{ expression: IS_ALLOWED, message: 'Slipway is deleting this cluster.' }],
  },
};

const BINDING: Manifest = {
  apiVersion,
  kind: 'ValidatingAdmissionPolicyBinding',
  metadata: { name: NAME },
  spec: { policyName: NAME, validationActions: ['Deny'] },
};

const PROBE: Manifest = {
  ...VOLUME_CLAIM,
  metadata: { name: NAME, namespace: 'default' },
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1' } } },
};

/** Resolves once the cluster refuses new claims, pods with claims, and load balancers. */
export async function freeze(kube: Kube, signal: AbortSignal): Promise<void> {
  await kube.apply(POLICY, signal);
  await kube.apply(BINDING, signal);
  const isRefused = (): Promise<boolean> =>
    kube.apply(PROBE, signal, { dryRun: true }).then(
      () => false,
      (error: unknown) => hasStatus(error, 400, 403, 422) || Promise.reject(error),
    );
  await pollUntil(isRefused, signal, 200);
}

export function thaw(kube: Kube, signal: AbortSignal): Promise<void> {
  return kube.delete(BINDING, signal);
}
