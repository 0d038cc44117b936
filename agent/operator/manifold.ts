// The `operator` worker: what it needs, and the order in which it starts.
import { join } from 'node:path';
import type { Kube } from '../../shared/node/kube/client.ts';
import { applicationTag, OPERATOR_INFO_FILE } from '../../shared/common/models/names.ts';
import type { AgentConf } from '../common/agent-conf.ts';
import { requiredVariable } from '../common/environment.ts';
import type { Downloader } from '../common/fetch-verified.ts';
import type { Clock } from '../engine/clock.ts';
import type { Inputs, Manifold, Worker } from '../engine/manifold.ts';
import type { Api } from '../host/api.ts';
import type { OperatorClient } from '../host/client.ts';
import { type Agent, reportInStatus } from '../host/engine.ts';
import { applicationDir } from '../host/paths.ts';
import { startRemote } from '../remote/remote-units.ts';
import type { Home } from '../store/home.ts';
import type { CharmGuard } from '../uniter/charm-guard.ts';
import type { RetryStrategy } from '../uniter/retry-strategy.ts';
import { identityOf, loadOperatorInfo } from './operator-info.ts';
import type { WorkerConfig } from './worker.ts';

export interface OperatorConfig extends Pick<
  WorkerConfig,
  'logger' | 'profileDir' | 'machineLock' | 'leadershipGuaranteeMs' | 'translateError'
> {
  agentName: string;
  apiCallerName: string;
  clockName: string;
  charmDirName: string;
  retryStrategyName: string;
  runWorker: (config: WorkerConfig, signal: AbortSignal) => Promise<void>;
  newClient: (home: Home, clock: Clock) => OperatorClient;
  newDownloader: (conf: AgentConf) => Downloader;
  newExecClient: (api: Api, namespace: string | undefined) => { kube: Kube; namespace: string };
  /** The address that the listeners bind. By default, every one of the pod's. */
  listenerHost?: string;
  loadOperatorInfo?: typeof loadOperatorInfo;
  /** Holds the container-start watcher. */
  startRemote?: typeof startRemote;
}

/** The required fields, in the order in which they are checked. */
const REQUIRED = [
  'logger',
  'agentName',
  'apiCallerName',
  'clockName',
  'runWorker',
  'newClient',
  'newDownloader',
  'charmDirName',
  'profileDir',
  'machineLock',
  'retryStrategyName',
  'leadershipGuaranteeMs',
  'newExecClient',
] as const satisfies (keyof OperatorConfig)[];

async function prepare(config: OperatorConfig, inputs: Inputs, agent: Agent, api: Api): Promise<WorkerConfig> {
  const { conf, dataDir, env } = agent;
  const clock = inputs.get<Clock>(config.clockName);
  const charmGuard = inputs.get<CharmGuard>(config.charmDirName);
  const retry = inputs.get<RetryStrategy>(config.retryStrategyName);
  if (conf.tag !== applicationTag(conf.application))
    throw new Error(`Expected an application's tag, not "${conf.tag}".`);

  const load = config.loadOperatorInfo ?? loadOperatorInfo;
  const info = await load(join(applicationDir(dataDir, conf.application), OPERATOR_INFO_FILE));
  const remote = {
    identity: identityOf(info),
    caCert: info['ca-cert'],
    serviceIp: requiredVariable(env, 'JUJU_OPERATOR_SERVICE_IP'),
    podIp: requiredVariable(env, 'JUJU_OPERATOR_POD_IP'),
    ...config.newExecClient(api, env.JUJU_OPERATOR_NAMESPACE),
    host: config.listenerHost,
  };
  const { logger, profileDir, machineLock, leadershipGuaranteeMs, translateError } = config;
  return {
    logger,
    profileDir,
    machineLock,
    leadershipGuaranteeMs,
    translateError,
    conf,
    dataDir,
    api,
    clock,
    charmGuard,
    retry,
    remote,
    client: config.newClient(api.home, clock),
    download: config.newDownloader(conf),
    startRemote: config.startRemote ?? startRemote,
  };
}

export function operatorManifold(config: OperatorConfig): Manifold {
  async function start(inputs: Inputs, signal: AbortSignal): Promise<Worker> {
    const gap = REQUIRED.find((field) => !config[field]);
    if (gap) throw new Error(`An operator without ${gap} is not valid.`);
    const agent = inputs.get<Agent>(config.agentName);
    const api = inputs.get<Api>(config.apiCallerName);
    const tellUser = reportInStatus(api, 'The operator', signal);
    const workerConfig = await prepare(config, inputs, agent, api).catch(tellUser);
    return { done: config.runWorker(workerConfig, signal).catch(tellUser) };
  }
  const { agentName, apiCallerName, clockName, charmDirName, retryStrategyName } = config;
  return { name: 'operator', inputs: [agentName, apiCallerName, clockName, charmDirName, retryStrategyName], start };
}
