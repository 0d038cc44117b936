// The workers of an application operator's process. All but the last serve a sidecar pod too.
import type { Kube } from '../../electron/kube/client.ts';
import { messageOf } from '../../shared/errors.ts';
import type { WorkerReport } from '../../shared/models/records.ts';
import { openCharmDownload } from '../common/charm-store.ts';
import type { Clock } from '../engine/clock.ts';
import { Engine } from '../engine/engine.ts';
import { Bounce, type Manifold, valueManifold } from '../engine/manifold.ts';
import type { Home } from '../store/home.ts';
import type { Share } from '../store/status-board.ts';
import { CharmGuard } from '../uniter/charm-guard.ts';
import { LEADERSHIP_GUARANTEE_MS } from '../uniter/leadership.ts';
import { MachineLock } from '../uniter/machine-lock.ts';
import { retryStrategy } from '../uniter/retry-strategy.ts';
import { type Api, ApplicationNotFound, startApiCaller } from './api.ts';
import { newOperatorClient } from './client.ts';
import { saveEngineReport } from './introspection.ts';
import { type Agent, type OperatorConfig, operatorManifold } from './manifold.ts';
import { OperatorWorker } from './worker.ts';

export interface OperatorProcess extends Pick<OperatorConfig, 'logger' | 'profileDir' | 'listenerHost'> {
  agent: Agent;
  clock: Clock;
  connect: () => Kube;
}

const RETRY_STRATEGY: Manifold = {
  name: 'hook-retry-strategy',
  inputs: ['api-caller'],
  start(inputs, signal) {
    const { application, changes } = inputs.get<Api>('api-caller');
    const { retryHooks } = application();
    const changed = changes.until(() => application().retryHooks !== retryHooks, signal);
    return { output: retryStrategy(retryHooks), done: changed.then(() => Promise.reject(new Bounce())) };
  },
};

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

export function agentEngine(
  { agent, clock, connect, logger }: OperatorProcess,
  worker: Manifold,
  share?: (home: Home) => Share,
): Engine {
  const log = logger(agent.conf.application);
  let api: Api | undefined;
  const apiCaller: Manifold = {
    name: 'api-caller',
    inputs: ['agent', 'clock'],
    async start(inputs, signal) {
      const { conf } = inputs.get<Agent>('agent');
      const started = await startApiCaller(
        { kube: connect(), conf, clock: inputs.get<Clock>('clock'), log, share },
        signal,
      );
      api = started.output;
      return started;
    },
  };
  const onReport = (engine: WorkerReport[]): void => {
    api?.board.update({ engine });
    try {
      saveEngineReport(agent.dataDir, engine);
    } catch (error) {
      log('warn', `Cannot save the engine's report: ${messageOf(error)}`);
    }
  };
  const manifolds = [
    valueManifold('agent', agent),
    valueManifold('clock', clock),
    apiCaller,
    valueManifold('charm-dir', new CharmGuard()),
    RETRY_STRATEGY,
    worker,
  ];
  return new Engine(manifolds, {
    clock,
    onReport,
    isFatal: (error) => error instanceof ApplicationNotFound,
    onError: (name, error) => log('error', `The ${name} worker failed: ${messageOf(error)}`),
  });
}
