import { unlessAborted } from '../../shared/node/async/wait.ts';
import type { TaskRecord } from '../../shared/common/models/records.ts';
import type { Clock } from '../engine/clock.ts';
import type { SecretBackend } from '../secrets/secret.ts';
import type { Home } from '../store/home.ts';
import { KubernetesLease } from '../store/lease.ts';
import { KubernetesRelations } from '../store/relations.ts';
import { KubernetesSecrets } from '../store/secret-backend.ts';
import { TaskStore } from '../store/tasks.ts';
import type { Log } from '../uniter/host.ts';

/** What an application's units share. */
export interface OperatorClient {
  lease: KubernetesLease;
  secrets: SecretBackend;
  relations: KubernetesRelations;
  tasks: TaskStore;
}

export function newOperatorClient(home: Home, clock: Clock): OperatorClient {
  return {
    lease: new KubernetesLease(home, clock),
    secrets: new KubernetesSecrets(home),
    relations: new KubernetesRelations(home),
    tasks: new TaskStore(home),
  };
}

/** Calls `ring` for each change until `signal` aborts. Once it resolves, units can start. */
export async function watchClient(
  client: OperatorClient,
  ring: () => void,
  log: Log,
  signal: AbortSignal,
): Promise<{ tasks: () => TaskRecord[] }> {
  client.secrets.watch(ring, signal);
  let tasks: TaskRecord[] = [];
  const tasksListed = Promise.withResolvers<void>();
  const onTasks = (latest: TaskRecord[]): void => {
    tasks = latest;
    tasksListed.resolve();
    ring();
  };
  client.tasks.watch(onTasks, (problem) => log('warn', `Cannot follow the tasks: ${problem}`), signal);
  await client.relations.watch(ring, (problem) => log('warn', `Cannot follow the relations: ${problem}`), signal);
  await unlessAborted(tasksListed.promise, signal);
  return { tasks: () => tasks };
}
