// A lean system serves only its own controllers and a few kinds. A local cluster's is one, which saves its create
// over a tenth of its CPU time.
import { flags } from './control-plane.ts';
import type { Crd } from './definitions.ts';

/** These APIs describe workloads and who may touch them, and the system has no workloads. */
const UNUSED_APIS = [
  'apps/v1',
  'autoscaling/v1',
  'autoscaling/v2',
  'batch/v1',
  'certificates.k8s.io/v1',
  'flowcontrol.apiserver.k8s.io/v1',
  'node.k8s.io/v1',
  'policy/v1',
  'rbac.authorization.k8s.io/v1',
  'resource.k8s.io/v1',
  'scheduling.k8s.io/v1',
  'storage.k8s.io/v1',
];

/** Each of these admission plugins watches one of the unused APIs. */
const UNUSED_PLUGINS = ['Priority', 'RuntimeClass', 'DefaultStorageClass', 'PersistentVolumeClaimResize'];

export const LEAN_API_SERVER_ARGS = flags({
  'runtime-config': UNUSED_APIS.map((api) => `${api}=false`).join(','),
  'disable-admission-plugins': UNUSED_PLUGINS.join(','),
  // Every certificate that the system issues is in system:masters, which bypasses authorization.
  'authorization-mode': 'AlwaysDeny',
});

const ANY_OBJECT = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };

/** Keeps only a CRD's stored version, and keeps its schema only if its kind is one of `usedKinds`. */
export function leanCrd(crd: Crd, usedKinds: readonly string[]): Crd {
  const versions = crd.spec.versions
    .filter(({ storage }) => storage)
    .map((version) => (usedKinds.includes(crd.spec.names.kind) ? version : { ...version, schema: ANY_OBJECT }));
  return { ...crd, spec: { ...crd.spec, versions } };
}
