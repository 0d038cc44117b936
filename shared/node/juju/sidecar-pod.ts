// The StatefulSet of a sidecar or workload-free charm: one pod for each unit, with its agent and a Pebble per workload.
import { IMAGE_BINS } from '../../common/models/agent-image.ts';
import type { CharmInfo, WorkloadContainer } from '../../common/models/charm.ts';
import { agentConfKey, DATA_DIR, endpointsName, TEMPLATE_AGENT_CONF } from '../../common/models/names.ts';
import { APPLICATION_LABEL, type ApplicationRecord } from '../../common/models/records.ts';
import { type ClaimNamer, locationUnder, quantityOf, storageInstances } from '../../common/models/storage.ts';
import type { PolicyRule } from '../kube/rights.ts';
import type { Container, PodTemplate, VolumeMount, Workload } from '../kube/workloads.ts';
import { type Labels, type LabelScheme, ownerLabels } from './labels.ts';
import { MANAGE } from './operator-rights.ts';

export const CHARM_CONTAINER = 'charm';
const CHARM_INIT_CONTAINER = 'charm-init';
/** On the template and its pods: the `charmVersionOf` that they are for. */
export const CHARM_VERSION_ANNOTATION = 'slipway.io/charm-version';
/** A Service must have a port. This one stands in while the charm has opened none. */
export const PLACEHOLDER_PORT = { name: 'placeholder', port: 65_535, protocol: 'TCP' } as const;

/** The agent holds this port open once its unit has started. It is far from the ports that workloads use. */
export const AGENT_READY_PORT = 65_301;

const CHARM_BINS = '/charm/bin';
/** `ops` looks for `<name>/pebble.socket` here. */
export const CONTAINERS_DIR = '/charm/containers';
export const UNIT_CONF_DIR = '/charm/etc';

const DATA_VOLUME = 'charm-data';
const CONF_VOLUME = 'charm-agent-conf';
/** The names that a charm's own containers and storage cannot have. */
export const POD_CONTAINERS = [CHARM_CONTAINER, CHARM_INIT_CONTAINER];
export const POD_VOLUMES = [DATA_VOLUME, CONF_VOLUME];

const OWN_CONTAINER_DIR = '/charm/container';
const FIRST_HEALTH_PORT = 38_813;
const CHARM_USERS = { root: 0, 'non-root': 170, sudoer: 171 };
const SHARED_GROUP = 170;

export const sidecarConfName = (application: string): string => `${application}-application-config`;
/** Holds the registry credentials of the application's images, if any has some. */
export const resourcePullSecretName = (application: string): string => `${application}.pull-secret`;

/** Changes with each refresh. */
export function charmVersionOf({ charm }: Pick<ApplicationRecord, 'charm'>): string {
  return `${charm.sha256}/${charm.modifiedVersion}`;
}

export interface SidecarSetting {
  namespace: string;
  modelUuid: string;
  labels: LabelScheme;
  /** The agent's version. */
  version: string;
  agentImage: string;
  /** Our base image for the charm's Python. The record's `baseImage` wins over it. */
  baseImage: string;
  /** The Secret for pulling those two images. */
  pullSecret?: string;
  claimName: ClaimNamer;
}

/** For Role APP: what the agent needs, and the little that charms count on without trust. */
export function sidecarRules(application: string): PolicyRule[] {
  const ownSet = { apiGroups: ['apps'], resources: ['statefulsets'], resourceNames: [application] };
  return [
    { apiGroups: [''], resources: ['configmaps', 'secrets'], verbs: MANAGE },
    { apiGroups: [''], resources: ['namespaces'], verbs: ['get'] },
    { apiGroups: [''], resources: ['pods'], verbs: ['get', 'list', 'watch', 'patch'] },
    { apiGroups: [''], resources: ['services'], verbs: ['get', 'list', 'watch', 'patch'] },
    { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['get', 'list', 'watch', 'create', 'update'] },
    { ...ownSet, verbs: ['get', 'list', 'watch', 'patch'] },
  ];
}

function containerNames({ containers }: CharmInfo): string[] {
  return Object.keys(containers).sort();
}

const shared = (mountPath: string, subPath = mountPath.slice(1)): VolumeMount => ({
  name: DATA_VOLUME,
  mountPath,
  subPath,
});
const readOnly = (mount: VolumeMount): VolumeMount & { readOnly: true } => ({ ...mount, readOnly: true });
const fromField = (name: string, fieldPath: string): object => ({ name, valueFrom: { fieldRef: { fieldPath } } });

function workloadMounts(
  application: ApplicationRecord,
  { mounts }: WorkloadContainer,
  claimName: ClaimNamer,
): VolumeMount[] {
  const instances = storageInstances(application);
  return mounts.flatMap(({ storage, location }) => {
    const multiple = application.charm.info.storage[storage]?.multiple;
    const numbered = multiple !== undefined && multiple.max !== 1;
    return instances
      .filter(({ name }) => name === storage)
      .map((one) => ({
        name: claimName(one),
        mountPath: location ? locationUnder(location, one.index, numbered) : one.location,
      }));
  });
}

function workloadContainer(
  application: ApplicationRecord,
  name: string,
  index: number,
  claimName: ClaimNamer,
): Container {
  const { containers, charmUser = 'root' } = application.charm.info;
  const container = containers[name] as WorkloadContainer;
  const port = FIRST_HEALTH_PORT + index;
  const probe = (level: string, periodSeconds: number, failureThreshold: number): object => ({
    httpGet: { path: `/v1/health?level=${level}`, port },
    periodSeconds,
    failureThreshold,
    timeoutSeconds: 3,
  });
  // Pebble obeys only root and its own user, unless it is told of another.
  const identities = charmUser === 'root' ? [] : ['--identities', `${OWN_CONTAINER_DIR}/identities.yaml`];
  return {
    name,
    image: application.resources[container.resource]?.registrypath ?? '',
    imagePullPolicy: 'IfNotPresent',
    command: [`${CHARM_BINS}/pebble`],
    args: ['run', '--create-dirs', '--hold', '--http', `:${port}`, '--verbose', ...identities],
    env: [
      { name: 'JUJU_CONTAINER_NAME', value: name },
      { name: 'PEBBLE_SOCKET', value: `${OWN_CONTAINER_DIR}/pebble.socket` },
      { name: 'PEBBLE', value: `${OWN_CONTAINER_DIR}/pebble` },
      { name: 'PEBBLE_COPY_ONCE', value: '/var/lib/pebble/default' },
    ],
    livenessProbe: { ...probe('alive', 5, 3), initialDelaySeconds: 30 },
    readinessProbe: probe('ready', 2, 3),
    securityContext: { runAsUser: container.uid ?? 0, runAsGroup: container.gid ?? 0 },
    terminationMessagePolicy: 'FallbackToLogsOnError',
    volumeMounts: [
      readOnly(shared(`${CHARM_BINS}/pebble`)),
      shared(OWN_CONTAINER_DIR, `${CONTAINERS_DIR.slice(1)}/${name}`),
      ...workloadMounts(application, container, claimName),
    ],
  };
}

function sidecarTemplate(application: ApplicationRecord, setting: SidecarSetting): PodTemplate {
  const { name, charm, resources } = application;
  const { charmUser = 'root', containers } = charm.info;
  const names = containerNames(charm.info);
  const user = CHARM_USERS[charmUser];
  const agent = {
    imagePullPolicy: 'IfNotPresent',
    workingDir: DATA_DIR,
    securityContext: { runAsUser: user, runAsGroup: user },
    terminationMessagePolicy: 'FallbackToLogsOnError',
    env: [
      { name: 'JUJU_CONTAINER_NAMES', value: names.join(',') },
      fromField('JUJU_K8S_POD_NAME', 'metadata.name'),
      fromField('JUJU_K8S_POD_UUID', 'metadata.uid'),
      fromField('JUJU_K8S_POD_IP', 'status.podIP'),
      { name: 'SLIPWAY_CHARM_VERSION', value: charmVersionOf(application) },
    ],
  };
  const folders = [shared(DATA_DIR), shared(CONTAINERS_DIR)];
  const isPrivate = Object.values(resources).some(({ username, password }) => username || password);
  const pullSecrets = [setting.pullSecret ?? [], isPrivate ? resourcePullSecretName(name) : []].flat();
  const allRoot = user === 0 && Object.values(containers).every(({ uid }) => !uid);
  const conf = { secretName: sidecarConfName(name), items: [{ key: agentConfKey(name), path: TEMPLATE_AGENT_CONF }] };
  return {
    metadata: {
      labels: setting.labels.workload(name),
      annotations: {
        ...setting.labels.annotations(setting.modelUuid, setting.version),
        [CHARM_VERSION_ANNOTATION]: charmVersionOf(application),
      },
    },
    spec: {
      serviceAccountName: name,
      automountServiceAccountToken: true,
      // An application called "juju" or "pebble" must not set those programs' variables.
      enableServiceLinks: false,
      terminationGracePeriodSeconds: 30,
      ...(!allRoot && { securityContext: { fsGroup: SHARED_GROUP, fsGroupChangePolicy: 'OnRootMismatch' } }),
      ...(pullSecrets.length > 0 && { imagePullSecrets: pullSecrets.map((secret) => ({ name: secret })) }),
      initContainers: [
        {
          ...agent,
          name: CHARM_INIT_CONTAINER,
          image: setting.agentImage,
          command: [`${IMAGE_BINS}/jujud`, 'charm-init'],
          volumeMounts: [...folders, shared(CHARM_BINS)],
        },
      ],
      containers: [
        {
          ...agent,
          name: CHARM_CONTAINER,
          image: application.baseImage ?? setting.baseImage,
          command: [`${CHARM_BINS}/jujud`, 'unit'],
          readinessProbe: { tcpSocket: { port: AGENT_READY_PORT }, periodSeconds: 1, timeoutSeconds: 3 },
          volumeMounts: [
            ...folders,
            readOnly(shared(CHARM_BINS)),
            readOnly(shared('/usr/bin/juju-exec', `${CHARM_BINS.slice(1)}/jujud`)),
            readOnly({ name: CONF_VOLUME, mountPath: UNIT_CONF_DIR }),
            ...storageInstances(application).map((one) => ({ name: setting.claimName(one), mountPath: one.location })),
          ],
        },
        ...names.map((container, index) => workloadContainer(application, container, index, setting.claimName)),
      ],
      volumes: [
        { name: DATA_VOLUME, emptyDir: {} },
        { name: CONF_VOLUME, secret: { ...conf, defaultMode: 0o440 } },
      ],
    },
  };
}

function claimTemplates(application: ApplicationRecord, labels: Labels, setting: SidecarSetting): object[] {
  return storageInstances(application).map((instance) => {
    const { name } = instance;
    const { size, storageClass } = application.storage[name] ?? {};
    const storage = quantityOf(size ?? application.charm.info.storage[name]?.minimumSize);
    return {
      metadata: { name: setting.claimName(instance), labels: { ...labels, [setting.labels.keys.storage]: name } },
      spec: { accessModes: ['ReadWriteOnce'], storageClassName: storageClass, resources: { requests: { storage } } },
    };
  });
}

/** For server-side apply, which leaves what a charm has patched in. */
export function sidecarStatefulSet(
  application: ApplicationRecord,
  setting: SidecarSetting,
  replicas: number,
): Workload {
  const { name } = application;
  const { namespace, modelUuid, version } = setting;
  const selector = setting.labels.workload(name);
  const labels = { ...selector, ...setting.labels.managed, ...ownerLabels(modelUuid), [APPLICATION_LABEL]: name };
  return {
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: { name, namespace, labels, annotations: setting.labels.annotations(modelUuid, version) },
    spec: {
      replicas,
      serviceName: endpointsName(name),
      podManagementPolicy: 'Parallel',
      selector: { matchLabels: selector },
      template: sidecarTemplate(application, setting),
      volumeClaimTemplates: claimTemplates(application, labels, setting),
    },
  };
}
