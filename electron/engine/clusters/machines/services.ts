// A Node is Ready a few seconds before Services and DNS work on it.
import { Latest } from '../../../../shared/node/async/latest.ts';
import { DAEMON_SET, DEPLOYMENT } from '../../../../shared/node/kube/objects.ts';
import { watchKinds } from '../../../../shared/node/kube/watch.ts';
import type { Workload } from '../../../../shared/node/kube/workloads.ts';
import { rolloutProblem } from '../../addons/health.ts';
import type { StepContext } from '../../runs/run.ts';
import type { Managed } from './managed.ts';

const KINDS = { 'kube-proxy': DAEMON_SET, coredns: DEPLOYMENT };

/** Waits for these of kubeadm's own add-ons, unless the user has removed them. */
export async function untilKubeadmAddons(
  cluster: Managed,
  names: readonly (keyof typeof KINDS)[],
  { signal, waitingFor }: StepContext,
): Promise<void> {
  if (!cluster.platform.machines?.reportsBootstrap) return;
  const done = new AbortController();
  const waits = new Latest<string | undefined>();
  const requests = names.map((name) => ({
    ...KINDS[name],
    namespace: 'kube-system',
    fieldSelector: `metadata.name=${name}`,
  }));
  function update(workloads: Workload[]): void {
    const late = workloads.find(rolloutProblem);
    waits.set(late && `${late.metadata.name}, which ${rolloutProblem(late)}`);
  }
  waitingFor(`${names.join(' and ')} to be ready`);
  watchKinds(await cluster.connect(), requests, update, done.signal);
  await waits
    .until(
      (wait) => wait === undefined,
      (wait = '') => waitingFor(wait),
      signal,
    )
    .finally(() => done.abort());
}
