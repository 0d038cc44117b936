// The `api-caller` worker: the agent's one connection to what the user wants and to what it reports.
import type { Kube } from '../../shared/node/kube/client.ts';
import { listRecords, watchRecords } from '../../shared/node/juju/records.ts';
import { retryTransient } from '../../shared/node/kube/retry.ts';
import type { ApplicationRecord } from '../../shared/common/models/records.ts';
import type { AgentConf } from '../common/agent-conf.ts';
import { Bell } from '../engine/bell.ts';
import type { Clock } from '../engine/clock.ts';
import type { Worker } from '../engine/manifold.ts';
import { Scope } from '../engine/scope.ts';
import type { Home } from '../store/home.ts';
import { KubernetesStatusBoard, type Share } from '../store/status-board.ts';
import type { Log } from '../uniter/host.ts';

/** Fatal: the agent's process ends. */
export class ApplicationNotFound extends Error {
  constructor({ application, namespace }: Home) {
    super(`Application "${application}" was not found in model "${namespace}".`);
  }
}

export interface Api {
  home: Home;
  board: KubernetesStatusBoard;
  application: () => ApplicationRecord;
  /** Rings when the application changes. */
  changes: Bell;
}

interface ApiOptions {
  kube: Kube;
  conf: AgentConf;
  clock: Clock;
  log: Log;
  /** Only in a sidecar pod. */
  share?: (home: Home) => Share;
}

export async function startApiCaller(
  { kube, conf, clock, log, share }: ApiOptions,
  signal: AbortSignal,
): Promise<Worker & { output: Api }> {
  const home: Home = { kube, namespace: conf.modelName, application: conf.application };
  const onProblem = (problem: string): void => log('warn', `Cannot follow the application: ${problem}`);
  const query = { namespace: home.namespace, application: home.application, type: 'application', onProblem } as const;
  const [first] = await retryTransient(() => listRecords(kube, query, signal), signal);
  if (!first) throw new ApplicationNotFound(home);
  let application = first;

  const board = await KubernetesStatusBoard.open(home, clock, signal, share?.(home));
  const changes = new Bell();
  const scope = new Scope(signal);
  const follow = ([latest]: ApplicationRecord[]): void => {
    if (!latest) return scope.abort(new ApplicationNotFound(home));
    application = latest;
    changes.ring();
  };
  watchRecords(kube, query, follow, scope.signal);
  return { output: { home, board, changes, application: () => application }, done: board.run(log, scope.signal) };
}
