// The objects of a model, in the order in which they are made.
import {
  AGENT_CONF_FORMAT,
  MODEL_KEY_FILES,
  type ModelAgentConfFile,
} from '../../../../shared/node/juju/agent-conf.ts';
import { agentImage } from '../../../../shared/common/models/agent-image.ts';
import { CURRENT_LABELS } from '../../../../shared/node/juju/labels.ts';
import {
  agentConfKey,
  MODEL_OPERATOR,
  MODEL_OPERATOR_PORT,
  modelTag,
  PULL_SECRET,
} from '../../../../shared/common/models/names.ts';
import {
  CONFIG_MAP,
  type Manifest,
  NAMESPACE,
  SECRET,
  secretData,
  SERVICE,
  VOLUME_CLAIM,
} from '../../../../shared/node/kube/objects.ts';
import { pullSecretBody, type RegistryCredentials, registryOf } from '../../../../shared/node/kube/pull-secret.ts';
import type { KeyPair } from '../../system/certificates.ts';
import { CHARMS_CLAIM, modelDeployment, PORT_NAME } from './deployment.ts';
import { CA_SECRET } from './keys.ts';
import { execRbac, operatorRbac } from './rbac.ts';
import { header, type ModelSpec } from './spec.ts';

const CHARMS_VOLUME_SIZE = '2Gi';

export function modelNamespace({ name, uuid }: ModelSpec): Manifest {
  const { keys, namespace, managed } = CURRENT_LABELS;
  const annotations = { [keys.modelUuid]: uuid, [keys.controllerUuid]: uuid };
  return {
    ...NAMESPACE,
    metadata: { name, labels: { ...namespace(name), ...managed }, annotations },
  };
}

function agentConfOf({ name, uuid, labels, images, keys }: ModelSpec): string {
  const conf: ModelAgentConfFile = {
    format: AGENT_CONF_FORMAT,
    tag: modelTag(uuid),
    modelName: name,
    modelUuid: uuid,
    legacyLabels: labels.legacy,
    pullSecret: images.pullSecret,
    caCert: keys.ca.cert,
  };
  return `${JSON.stringify(conf, undefined, 2)}\n`;
}

function keySecret(spec: ModelSpec, name: string, { cert, key }: KeyPair, more: Record<string, string> = {}): Manifest {
  const data = secretData({ [MODEL_KEY_FILES.cert]: cert, [MODEL_KEY_FILES.key]: key, ...more });
  return { ...header(spec, SECRET, name), type: 'kubernetes.io/tls', data };
}

function pullSecret(spec: ModelSpec, login: RegistryCredentials): Manifest {
  const registry = registryOf(agentImage(spec.images.repository));
  return { ...header(spec, SECRET, PULL_SECRET), ...pullSecretBody({ [registry]: login }) };
}

function charmsClaim(spec: ModelSpec): Manifest {
  const resources = { requests: { storage: CHARMS_VOLUME_SIZE } };
  return {
    ...header(spec, VOLUME_CLAIM, CHARMS_CLAIM),
    spec: { accessModes: ['ReadWriteOnce'], storageClassName: spec.storageClass, resources },
  };
}

function service(spec: ModelSpec): Manifest {
  const ports = [{ protocol: 'TCP', port: MODEL_OPERATOR_PORT, targetPort: PORT_NAME }];
  return {
    ...header(spec, SERVICE, MODEL_OPERATOR),
    spec: { type: 'ClusterIP', selector: spec.labels.modelOperator, ports },
  };
}

export function modelOperatorObjects(spec: ModelSpec): Manifest[] {
  const { keys, credentials } = spec;
  const agentConf = agentConfOf(spec);
  return [
    { ...header(spec, CONFIG_MAP, MODEL_OPERATOR), data: { [agentConfKey(MODEL_OPERATOR)]: agentConf } },
    keySecret(spec, CA_SECRET, keys.ca),
    keySecret(spec, MODEL_OPERATOR, keys.server, { [MODEL_KEY_FILES.password]: keys.password }),
    ...(credentials ? [pullSecret(spec, credentials)] : []),
    charmsClaim(spec),
    ...operatorRbac(spec),
    ...execRbac(spec),
    service(spec),
    modelDeployment(spec, agentConf),
  ];
}
