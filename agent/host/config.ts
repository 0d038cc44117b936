import type { AgentConf } from '../common/agent-conf.ts';
import type { Downloader } from '../common/fetch-verified.ts';
import type { Clock } from '../engine/clock.ts';
import type { CharmGuard } from '../uniter/charm-guard.ts';
import type { Log } from '../uniter/host.ts';
import type { MachineLock } from '../uniter/machine-lock.ts';
import type { RetryStrategy } from '../uniter/retry-strategy.ts';
import type { Api } from './api.ts';
import type { OperatorClient } from './client.ts';

/** What a worker needs to host units, in either kind of pod. */
export interface HostConfig {
  conf: AgentConf;
  dataDir: string;
  profileDir: string;
  api: Api;
  client: OperatorClient;
  download: Downloader;
  clock: Clock;
  /** `source` is the application or one of its units. */
  logger: (source: string) => Log;
  charmGuard: CharmGuard;
  machineLock: MachineLock;
  retry: RetryStrategy;
  leadershipGuaranteeMs: number;
  translateError?: (error: unknown) => unknown;
}
