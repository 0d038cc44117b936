// The workers of an application operator's process.
import { openCharmDownload } from '../common/charm-store.ts';
import type { Engine } from '../engine/engine.ts';
import { newOperatorClient } from '../host/client.ts';
import { agentEngine, type AgentProcess, RETRY_STRATEGY } from '../host/engine.ts';
import { LEADERSHIP_GUARANTEE_MS } from '../uniter/leadership.ts';
import { MachineLock } from '../uniter/machine-lock.ts';
import { type OperatorConfig, operatorManifold } from './manifold.ts';
import { OperatorWorker } from './worker.ts';

export interface OperatorProcess extends AgentProcess, Pick<OperatorConfig, 'listenerHost'> {}

export function operatorConfig({ agent, logger, profileDir, listenerHost }: OperatorProcess): OperatorConfig {
  return {
    logger,
    profileDir,
    listenerHost,
    agentName: 'agent',
    apiCallerName: 'api-caller',
    clockName: 'clock',
    charmDirName: 'charm-dir',
    retryStrategyName: RETRY_STRATEGY.name,
    machineLock: new MachineLock(agent.dataDir),
    leadershipGuaranteeMs: LEADERSHIP_GUARANTEE_MS,
    runWorker: (config, signal) => new OperatorWorker(config).run(signal),
    newClient: newOperatorClient,
    newDownloader: (conf) => (sha256, signal) => openCharmDownload(conf, sha256, signal),
    newExecClient: ({ home }, namespace) => ({ kube: home.kube, namespace: namespace || home.namespace }),
  };
}

export function operatorEngine(operator: OperatorProcess, config: OperatorConfig = operatorConfig(operator)): Engine {
  return agentEngine(operator, operatorManifold(config));
}
