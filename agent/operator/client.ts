import type { Clock } from '../engine/clock.ts';
import type { Home } from '../store/home.ts';
import { KubernetesLease } from '../store/lease.ts';
import { KubernetesSecrets } from '../store/secret-backend.ts';
import { TaskStore } from '../store/tasks.ts';
import type { SecretBackend } from '../secrets/secret.ts';

/** What an application's units share. */
export interface OperatorClient {
  lease: KubernetesLease;
  secrets: SecretBackend;
  tasks: TaskStore;
}

export function newOperatorClient(home: Home, clock: Clock): OperatorClient {
  return { lease: new KubernetesLease(home, clock), secrets: new KubernetesSecrets(home), tasks: new TaskStore(home) };
}
