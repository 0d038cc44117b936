// Azure Service Operator's module holds only part of what runs it in a cluster, so that is put together here.
import {
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  DEPLOYMENT,
  type Kind,
  type Manifest,
  SERVICE,
  SERVICE_ACCOUNT,
} from '../../../../../../shared/node/kube/objects.ts';
import { type Crd, isCrd } from '../../../../system/definitions.ts';
import { INJECT_CA } from './webhook-certificates.ts';

const NAME = 'azureserviceoperator';
const NAMESPACE = 'capz-system';
const CERT_MANAGER = 'cert-manager.io/v1';
const CERTIFICATE = `${NAME}-serving-cert`;
const CERTIFICATE_SECRET = 'webhook-server-cert';
const ACCOUNT = `${NAME}-default`;
const SELECTOR = { 'app.kubernetes.io/name': 'azure-service-operator' };

function object(kind: Kind, name: string, fields: object = {}): Manifest {
  const namespace = kind.kind.startsWith('Cluster') ? undefined : NAMESPACE;
  return { ...kind, metadata: { name, namespace, labels: SELECTOR }, ...fields };
}

function rights(crds: readonly Crd[]): Manifest[] {
  const role = `${NAME}-manager-role`;
  const read = ['get', 'list', 'watch'];
  const write = [...read, 'create', 'update', 'patch', 'delete'];
  const rules = [
    { apiGroups: [...new Set(crds.map(({ spec }) => spec.group))], resources: ['*'], verbs: write },
    { apiGroups: [''], resources: ['secrets', 'configmaps', 'events'], verbs: write },
    { apiGroups: ['events.k8s.io'], resources: ['events'], verbs: write },
    { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: write },
    { apiGroups: [''], resources: ['namespaces'], verbs: read },
    { apiGroups: ['apiextensions.k8s.io'], resources: ['customresourcedefinitions'], verbs: read },
  ];
  return [
    object(SERVICE_ACCOUNT, ACCOUNT),
    object(CLUSTER_ROLE, role, { rules }),
    object(CLUSTER_ROLE_BINDING, `${role}binding`, {
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: CLUSTER_ROLE.kind, name: role },
      subjects: [{ kind: SERVICE_ACCOUNT.kind, name: ACCOUNT, namespace: NAMESPACE }],
    }),
  ];
}

function deployment(): Manifest {
  const manager = {
    name: 'manager',
    args: ['--health-addr=:8081', '--enable-leader-election', '--crd-management=none', '--webhook-cert-dir=/certs'],
    env: [{ name: 'POD_NAMESPACE', value: NAMESPACE }],
    ports: [{ name: 'webhook-server', containerPort: 9443 }],
    readinessProbe: { httpGet: { path: '/readyz', port: 8081 } },
    volumeMounts: [{ name: 'cert', mountPath: '/certs', readOnly: true }],
    securityContext: { runAsUser: 65532, allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  };
  const spec = {
    serviceAccountName: ACCOUNT,
    securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
    tolerations: [{ key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' }],
    containers: [manager],
    volumes: [{ name: 'cert', secret: { secretName: CERTIFICATE_SECRET } }],
  };
  return object(DEPLOYMENT, `${NAME}-controller-manager`, {
    spec: { selector: { matchLabels: SELECTOR }, template: { metadata: { labels: SELECTOR }, spec } },
  });
}

/** `definitions` are its CRDs and webhook configurations. */
export function asoObjects(definitions: readonly Manifest[]): Manifest[] {
  const service = `${NAME}-webhook-service`;
  const issuer = `${NAME}-selfsigned-issuer`;
  const injected = definitions.map((one) => ({
    ...one,
    metadata: {
      ...one.metadata,
      annotations: { ...one.metadata.annotations, [INJECT_CA]: `${NAMESPACE}/${CERTIFICATE}` },
    },
  }));
  return [
    ...injected,
    ...rights(definitions.filter((one) => isCrd(one))),
    object(SERVICE, service, { spec: { selector: SELECTOR, ports: [{ port: 443, targetPort: 'webhook-server' }] } }),
    object({ apiVersion: CERT_MANAGER, kind: 'Issuer' }, issuer, { spec: { selfSigned: {} } }),
    object({ apiVersion: CERT_MANAGER, kind: 'Certificate' }, CERTIFICATE, {
      spec: {
        dnsNames: [`${service}.${NAMESPACE}.svc`],
        issuerRef: { kind: 'Issuer', name: issuer },
        secretName: CERTIFICATE_SECRET,
      },
    }),
    deployment(),
  ];
}
