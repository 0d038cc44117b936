import { join } from 'node:path';
import { inClusterKube } from '../../shared/node/kube/in-cluster.ts';
import { DATA_DIR, TEMPLATE_AGENT_CONF } from '../../shared/common/models/names.ts';
import { UNIT_CONF_DIR } from '../../shared/node/juju/sidecar-pod.ts';
import { readAgentConf } from '../common/agent-conf.ts';
import { log } from '../common/log.ts';
import { runningVersion } from '../common/version.ts';
import { SYSTEM_CLOCK } from '../engine/clock.ts';
import type { AgentProcess } from '../host/engine.ts';
import { unitEngine } from './engine.ts';
import { podIdentity } from './pod-identity.ts';

/** `jujud unit`. Resolves once it has been told to stop and its hooks have ended. */
export async function runUnitAgent(): Promise<void> {
  const stop = new AbortController();
  for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => stop.abort());

  const conf = await readAgentConf(join(UNIT_CONF_DIR, TEMPLATE_AGENT_CONF));
  const pod = podIdentity(conf.application, process.env);
  log(pod.unit, 'info', `The unit's agent is starting, with version ${runningVersion()}.`);
  const own: AgentProcess = {
    agent: { conf, dataDir: DATA_DIR, env: process.env },
    clock: SYSTEM_CLOCK,
    connect: inClusterKube,
    profileDir: '/etc/profile.d',
    logger: () => (level, text) => log(pod.unit, level, text),
  };
  await unitEngine(own, pod, stop.signal).run(stop.signal);
}
