import { AGENT_CONF_FORMAT, type AgentConfFile, agentPassword } from '../../../shared/node/juju/agent-conf.ts';
import {
  agentConfKey,
  applicationTag,
  MODEL_OPERATOR_PORT,
  modelOperatorHost,
  OPERATOR_INFO_FILE,
} from '../../../shared/common/models/names.ts';
import { toKubeYaml } from '../../../shared/node/yaml/write.ts';
import { issue } from '../system/certificates.ts';
import { type ModelKeys, readModelKeys } from './model-operator/keys.ts';
import type { Model } from './open-model.ts';

function confFile(model: Model, application: string, keys: ModelKeys): Record<string, string> {
  const tag = applicationTag(application);
  const conf: AgentConfFile = {
    format: AGENT_CONF_FORMAT,
    tag,
    application,
    modelName: model.name,
    modelUuid: model.uuid,
    legacyLabels: model.labels.legacy,
    pullSecret: model.images.pullSecret,
    password: agentPassword(keys.password, tag),
    caCert: keys.ca.cert,
    modelOperatorAddress: `${modelOperatorHost(model.name)}:${MODEL_OPERATOR_PORT}`,
  };
  return { [agentConfKey(application)]: `${JSON.stringify(conf, undefined, 2)}\n` };
}

/** All that the agents of a sidecar application start from, for a Secret. */
export async function agentConfFile(
  model: Model,
  application: string,
  signal?: AbortSignal,
): Promise<Record<string, string>> {
  return confFile(model, application, await readModelKeys(model.kube, model.name, signal));
}

/** The files that an application's operator starts from, for a Secret. Each call issues a new certificate. */
export async function operatorCredentials(
  model: Model,
  application: string,
  signal?: AbortSignal,
): Promise<Record<string, string>> {
  const keys = await readModelKeys(model.kube, model.name, signal);
  const { cert, key } = await issue(keys.ca, { name: application, hosts: [application] });
  return {
    ...confFile(model, application, keys),
    [OPERATOR_INFO_FILE]: toKubeYaml({ 'ca-cert': keys.ca.cert, cert, 'private-key': key }),
  };
}
