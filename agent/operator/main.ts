import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { inClusterKube } from '../../shared/node/kube/in-cluster.ts';
import { checkName, DATA_DIR, TEMPLATE_AGENT_CONF } from '../../shared/common/models/names.ts';
import { readAgentConf } from '../common/agent-conf.ts';
import { log } from '../common/log.ts';
import { runningVersion } from '../common/version.ts';
import { SYSTEM_CLOCK } from '../engine/clock.ts';
import { applicationDir } from '../host/paths.ts';
import { operatorEngine } from './engine.ts';

/** `jujud caasoperator`. Resolves once it has been told to stop and its hooks have ended. */
export async function runApplicationOperator(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: { 'application-name': { type: 'string' }, debug: { type: 'boolean' } },
  });
  const { 'application-name': application = '', debug } = values;
  checkName('application', application);
  const stop = new AbortController();
  for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => stop.abort());

  const dataDir = process.env.JUJU_DATA_DIR || DATA_DIR;
  const conf = await readAgentConf(join(applicationDir(dataDir, application), TEMPLATE_AGENT_CONF));
  log(application, 'info', `The operator is starting, with agent ${runningVersion()}.`);
  await operatorEngine({
    agent: { conf, dataDir, env: process.env },
    clock: SYSTEM_CLOCK,
    connect: inClusterKube,
    profileDir: '/etc/profile.d',
    logger: (source) => (level, text) => (debug || level !== 'debug' ? log(source, level, text) : undefined),
  }).run(stop.signal);
}
