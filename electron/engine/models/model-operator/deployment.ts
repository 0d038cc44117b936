import { createHash } from 'node:crypto';
import { CHARMS_DIR, MODEL_KEYS_DIR } from '../../../../shared/node/juju/agent-conf.ts';
import { agentImage, modelStartScript } from '../../../../shared/common/models/agent-image.ts';
import { WEBHOOK_OPT_OUT } from '../../../../shared/node/juju/labels.ts';
import {
  agentConfKey,
  agentDir,
  DATA_DIR,
  MODEL_OPERATOR,
  MODEL_OPERATOR_PORT,
  modelTag,
  OPERATOR_CONTAINER,
  TEMPLATE_AGENT_CONF,
} from '../../../../shared/common/models/names.ts';
import { DEPLOYMENT, type Manifest } from '../../../../shared/node/kube/objects.ts';
import { header, type ModelSpec } from './spec.ts';

export const CHARMS_CLAIM = `${MODEL_OPERATOR}-charms`;
export const PORT_NAME = 'api';
const NOBODY = 65_532;

function container({ name, uuid, images }: ModelSpec): object {
  const httpGet = { scheme: 'HTTPS', port: PORT_NAME, path: '/healthz' };
  const ownDir = agentDir(modelTag(uuid));
  return {
    name: OPERATOR_CONTAINER,
    image: agentImage(images.repository, images.version),
    imagePullPolicy: 'IfNotPresent',
    workingDir: DATA_DIR,
    command: ['/bin/sh'],
    args: ['-c', modelStartScript(uuid)],
    ports: [{ name: PORT_NAME, containerPort: MODEL_OPERATOR_PORT, protocol: 'TCP' }],
    env: [
      { name: 'HTTP_PORT', value: String(MODEL_OPERATOR_PORT) },
      { name: 'SERVICE_NAME', value: MODEL_OPERATOR },
      { name: 'SERVICE_NAMESPACE', value: name },
    ],
    volumeMounts: [
      { name: 'data', mountPath: DATA_DIR },
      // A folder that the runtime makes for a mount is root's, and the agent writes beside its template.
      { name: 'agent', mountPath: ownDir },
      { name: MODEL_OPERATOR, mountPath: `${ownDir}/${TEMPLATE_AGENT_CONF}`, subPath: TEMPLATE_AGENT_CONF },
      { name: 'keys', mountPath: MODEL_KEYS_DIR, readOnly: true },
      { name: 'charms', mountPath: CHARMS_DIR },
    ],
    startupProbe: { httpGet, periodSeconds: 1, timeoutSeconds: 5, failureThreshold: 180 },
    readinessProbe: { httpGet, periodSeconds: 5, timeoutSeconds: 5 },
    livenessProbe: { httpGet, periodSeconds: 20, timeoutSeconds: 10 },
    resources: { requests: { cpu: '10m', memory: '64Mi' }, limits: { cpu: '1', memory: '256Mi' } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    terminationMessagePolicy: 'FallbackToLogsOnError',
  };
}

/** `agentConf` is what the ConfigMap holds: a change to it, or to the keys, replaces the pod. */
export function modelDeployment(spec: ModelSpec, agentConf: string): Manifest {
  const { labels, images, keys } = spec;
  const selector = labels.modelOperator;
  const version = { [labels.keys.version]: images.version };
  const configuration = createHash('sha256')
    .update(agentConf)
    .update(keys.server.cert)
    .update(keys.password)
    .digest('hex');
  const pod = {
    serviceAccountName: MODEL_OPERATOR,
    automountServiceAccountToken: true,
    enableServiceLinks: false,
    terminationGracePeriodSeconds: 10,
    ...(images.pullSecret && { imagePullSecrets: [{ name: images.pullSecret }] }),
    securityContext: {
      runAsNonRoot: true,
      runAsUser: NOBODY,
      runAsGroup: NOBODY,
      fsGroup: NOBODY,
      seccompProfile: { type: 'RuntimeDefault' },
    },
    containers: [container(spec)],
    volumes: [
      {
        name: MODEL_OPERATOR,
        configMap: { name: MODEL_OPERATOR, items: [{ key: agentConfKey(MODEL_OPERATOR), path: TEMPLATE_AGENT_CONF }] },
      },
      { name: 'keys', secret: { secretName: MODEL_OPERATOR, defaultMode: 0o440 } },
      { name: 'charms', persistentVolumeClaim: { claimName: CHARMS_CLAIM } },
      { name: 'data', emptyDir: {} },
      { name: 'agent', emptyDir: {} },
    ],
  };
  const start = header(spec, DEPLOYMENT, MODEL_OPERATOR, WEBHOOK_OPT_OUT);
  return {
    ...start,
    metadata: { ...start.metadata, annotations: version },
    spec: {
      replicas: 1,
      // The ReadWriteOnce volume can be on only one node at a time.
      strategy: { type: 'Recreate' },
      selector: { matchLabels: selector },
      template: {
        metadata: {
          labels: { ...selector, ...WEBHOOK_OPT_OUT },
          annotations: { ...version, 'slipway.io/configuration': configuration },
        },
        spec: pod,
      },
    },
  };
}
