// The workers of a sidecar pod's process: an operator's, with `unit` in the place of `operator`.
import { openCharmDownload } from '../common/charm-store.ts';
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
import type { PodIdentity } from './pod-identity.ts';
import { servicePortReconciler } from './service-ports.ts';
import { UnitWorker } from './worker.ts';

/** `ending` aborts when the pod is told to stop. */
export function unitEngine(own: AgentProcess, pod: PodIdentity, ending: AbortSignal): Engine {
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
