// `jujud model`: the admission webhook, the RBAC mapper and the store of charm archives.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { copyFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { inClusterKube } from '../../shared/node/kube/in-cluster.ts';
import { CHARMS_DIR, MODEL_KEY_FILES, MODEL_KEYS_DIR } from '../../shared/node/juju/agent-conf.ts';
import { agentDir, MODEL_OPERATOR, modelTag, TEMPLATE_AGENT_CONF } from '../../shared/common/models/names.ts';
import { type ModelAgentConf, readModelAgentConf } from '../common/agent-conf.ts';
import { requiredVariable } from '../common/environment.ts';
import { logger } from '../common/log.ts';
import { runningVersion } from '../common/version.ts';
import { startRbacMapper } from './rbac-mapper.ts';
import { startModelServer } from './server.ts';
import { reconcileWebhook, webhookConfiguration } from './webhook.ts';

async function loadConf(modelUuid: string): Promise<ModelAgentConf> {
  const folder = agentDir(modelTag(modelUuid));
  const path = join(folder, 'agent.conf');
  if (!existsSync(path)) await copyFile(join(folder, TEMPLATE_AGENT_CONF), path);
  return readModelAgentConf(path);
}

const readKey = (name: string): Promise<string> => readFile(join(MODEL_KEYS_DIR, name), 'utf8');

/** Resolves when the agent has been told to stop. */
export async function runModelAgent(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { 'model-uuid': { type: 'string' }, debug: { type: 'boolean' } } });
  const modelUuid = values['model-uuid'];
  if (!modelUuid) throw new Error('--model-uuid is required.');
  const service = {
    port: Number(requiredVariable(process.env, 'HTTP_PORT')),
    name: requiredVariable(process.env, 'SERVICE_NAME'),
    namespace: requiredVariable(process.env, 'SERVICE_NAMESPACE'),
  };
  const conf = await loadConf(modelUuid);
  const log = logger(MODEL_OPERATOR);
  const kube = inClusterKube();

  const stop = new AbortController();
  for (const name of ['SIGTERM', 'SIGINT']) process.once(name, () => stop.abort());
  const stopped = once(stop.signal, 'abort');
  try {
    const applicationOf = await startRbacMapper(kube, service.namespace, log.warn, stop.signal);
    // Before listening, so that a pod that answers its probe has its webhook in place.
    await using _webhook = await reconcileWebhook(kube, webhookConfiguration(conf, service), log.warn, stop.signal);
    await startModelServer({
      address: { port: service.port },
      cert: await readKey(MODEL_KEY_FILES.cert),
      key: await readKey(MODEL_KEY_FILES.key),
      password: await readKey(MODEL_KEY_FILES.password),
      modelUuid,
      charmsFolder: CHARMS_DIR,
      applicationOf,
      log,
    });
    log.info(`Version ${runningVersion()} is serving the model ${conf.modelName}.`);
    await stopped;
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  }
}
