// The workers that an operator's pod and a sidecar pod both run, around the one that hosts their units.
import type { Kube } from '../../shared/node/kube/client.ts';
import { messageOf } from '../../shared/common/errors.ts';
import type { WorkerReport } from '../../shared/common/models/records.ts';
import type { AgentConf } from '../common/agent-conf.ts';
import type { Clock } from '../engine/clock.ts';
import { Engine } from '../engine/engine.ts';
import { Bounce, type Manifold, MissingInput, valueManifold } from '../engine/manifold.ts';
import type { Home } from '../store/home.ts';
import type { Share } from '../store/status-board.ts';
import { CharmGuard } from '../uniter/charm-guard.ts';
import { retryStrategy } from '../uniter/retry-strategy.ts';
import { type Api, ApplicationNotFound, startApiCaller } from './api.ts';
import type { HostConfig } from './config.ts';
import { saveEngineReport } from './introspection.ts';

/** What the `agent` worker offers. */
export interface Agent {
  conf: AgentConf;
  dataDir: string;
  env: NodeJS.ProcessEnv;
}

export interface AgentProcess extends Pick<HostConfig, 'logger' | 'profileDir' | 'clock'> {
  agent: Agent;
  connect: () => Kube;
}

export const RETRY_STRATEGY: Manifold = {
  name: 'hook-retry-strategy',
  inputs: ['api-caller'],
  start(inputs, signal) {
    const { application, changes } = inputs.get<Api>('api-caller');
    const { retryHooks } = application();
    const changed = changes.until(() => application().retryHooks !== retryHooks, signal);
    return { output: retryStrategy(retryHooks), done: changed.then(() => Promise.reject(new Bounce())) };
  },
};

/** For `catch`: shows a worker's failure in the status, and throws it on. */
export function reportInStatus(api: Api, who: string, signal: AbortSignal): (error: unknown) => never {
  return (error) => {
    if (!signal.aborted && !(error instanceof MissingInput)) {
      const message = `${who} failed: ${messageOf(error)}`;
      api.board.setNotice({ status: 'error', message, revision: api.application().revision });
    }
    throw error;
  };
}

export function agentEngine(
  { agent, clock, connect, logger }: AgentProcess,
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
