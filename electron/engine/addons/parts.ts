// What the manifests of the add-ons that Slipway builds have in common.
import {
  binding,
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  DEPLOYMENT,
  type Manifest,
  reference,
  ROLE,
  ROLE_BINDING,
} from '../../../shared/node/kube/objects.ts';
import { sha256 } from '../components/hash.ts';
import { type AddonComponent, PINS } from '../components/pins.ts';

/** The name of an add-on's workload and of its ServiceAccount. */
export interface Account {
  name: string;
  namespace: string;
}

export interface Rule {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
}

export const READ = ['get', 'list', 'watch'];

export function rule(group: string, resources: string[], verbs: string[]): Rule {
  return { apiGroups: [group], resources, verbs };
}

export function clusterRights(account: Account, rules: Rule[]): Manifest[] {
  const name = `slipway:${account.name}`;
  return [
    { ...reference(CLUSTER_ROLE, name), rules },
    { ...reference(CLUSTER_ROLE_BINDING, name), ...binding({ kind: CLUSTER_ROLE.kind, name }, account) },
  ];
}

export function namespaceRights(account: Account, rules: Rule[]): Manifest[] {
  const { name, namespace } = account;
  return [
    { ...reference(ROLE, name, namespace), rules },
    { ...reference(ROLE_BINDING, name, namespace), ...binding({ kind: ROLE.kind, name }, account) },
  ];
}

export const CONFINED = {
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};

export const UNPRIVILEGED = { ...CONFINED, runAsNonRoot: true, runAsUser: 65_534, runAsGroup: 65_534 };

export function labelsOf({ name }: Account): Record<string, string> {
  return { 'app.kubernetes.io/name': name };
}

/** The `selector` and `template` of a workload whose pods run as `account`. */
export function podsOf(account: Account, image: AddonComponent, spec: object): object {
  const labels = labelsOf(account);
  // The image's tag never changes, so this is what replaces the pods when there is a new build.
  const annotations = { 'slipway.io/build': sha256(JSON.stringify(PINS[image])).slice(0, 10) };
  return {
    selector: { matchLabels: labels },
    template: {
      metadata: { labels, annotations },
      spec: { serviceAccountName: account.name, nodeSelector: { 'kubernetes.io/os': 'linux' }, ...spec },
    },
  };
}

/** One pod, which a control plane may run. It tolerates no other taint, so a drained node does not get it back. */
export function deployment(account: Account, image: AddonComponent, spec: object): Manifest {
  const tolerations = [{ key: 'node-role.kubernetes.io/control-plane', operator: 'Exists', effect: 'NoSchedule' }];
  return {
    ...reference(DEPLOYMENT, account.name, account.namespace),
    spec: podsOf(account, image, { priorityClassName: 'system-cluster-critical', tolerations, ...spec }),
  };
}

export function fieldVariable(name: string, fieldPath: string): object {
  return { name, valueFrom: { fieldRef: { fieldPath } } };
}
