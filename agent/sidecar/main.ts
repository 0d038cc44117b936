import { join } from 'node:path';
import { inClusterKube } from '../../shared/node/kube/in-cluster.ts';
import { DATA_DIR, TEMPLATE_AGENT_CONF } from '../../shared/common/models/names.ts';
import { UNIT_CONF_DIR } from '../../shared/node/juju/sidecar-pod.ts';
import { readAgentConf } from '../common/agent-conf.ts';
import { openCharmDownload } from '../common/charm-store.ts';
import { log } from '../common/log.ts';
import { runningVersion } from '../common/version.ts';
import { SYSTEM_CLOCK } from '../engine/clock.ts';
import type { Engine } from '../engine/engine.ts';
import type { Manifold } from '../engine/manifold.ts';
import type { Api } from '../host/api.ts';
import { newOperatorClient } from '../host/client.ts';
import type { HostConfig } from '../host/config.ts';
import { agentEngine, type AgentProcess, reportInStatus } from '../host/engine.ts';
import type { CharmGuard } from '../uniter/charm-guard.ts';
import { LEADERSHIP_GUARANTEE_MS } from '../uniter/leadership.ts';
import { MachineLock } from '../uniter/machine-lock.ts';
import type { RetryStrategy } from '../uniter/retry-strategy.ts';
import { podIdentity, type PodIdentity } from './pod-identity.ts';
import { servicePortReconciler } from './service-ports.ts';
import { UnitWorker } from './worker.ts';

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

/** An operator's workers, with `unit` in the place of `operator`. `ending` aborts when the pod is told to stop. */
function unitEngine(own: AgentProcess, pod: PodIdentity, ending: AbortSignal): Engine {
  const { agent, clock, logger, profileDir } = own;
  const { conf, dataDir } = agent;
  const machineLock = new MachineLock(dataDir);
  const worker: Manifold = {
    name: 'unit',
    inputs: ['api-caller', 'charm-dir', 'hook-retry-strategy'],
    start(inputs, signal) {
      const api = inputs.get<Api>('api-caller');
      const config: HostConfig = {
        conf,
        dataDir,
        profileDir,
        api,
        clock,
        logger,
        machineLock,
        charmGuard: inputs.get<CharmGuard>('charm-dir'),
        retry: inputs.get<RetryStrategy>('hook-retry-strategy'),
        client: newOperatorClient(api.home, clock),
        download: (sha256, until) => openCharmDownload(conf, sha256, until),
        leadershipGuaranteeMs: LEADERSHIP_GUARANTEE_MS,
      };
      return { done: new UnitWorker(config, pod, ending).run(signal).catch(reportInStatus(api, 'The agent', signal)) };
    },
  };
  return agentEngine(own, worker, (home) => ({
    unit: pod.unit,
    beforeApplication: servicePortReconciler(home, logger(pod.unit)),
  }));
}
