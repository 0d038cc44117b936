// What `reconcile` does about dead machines, for as long as it runs.
import { messageOf } from '../../../../shared/common/errors.ts';
import { pause } from '../../../../shared/node/async/wait.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import type { StepContext } from '../../runs/run.ts';
import { type DeadMachine, deadMachines } from './dead-machines.ts';
import { deleteMachine, removeOrphanNodes } from './departure.ts';
import { ourHealthChecks } from './health-checks.ts';
import { machineList } from './list.ts';
import { type Managed, observeCluster } from './managed.ts';
import { liveQuorumObstacle, otherControlPlanes } from './quorum.ts';
import { rosterOf } from './roster.ts';

const PASS_MS = 5000;
const PASS_LIMIT_MS = 60_000;

/** Ends only with the run's signal. */
export async function repairMachines(cluster: Managed, context: StepContext): Promise<never> {
  const { management, platform, store, answers } = cluster;
  const hasHosts = platform.machines?.fleet !== undefined;
  /** A machine that has never worked shows that replacing does not help. */
  const proven = new Set(management.view.machines.map(({ metadata }) => metadata.name));
  const told = new Set<string>();

  function report({ machine, cause }: DeadMachine, obstacle: string): void {
    const text = `${machine.name} seems dead: ${cause}. It is not replaced, because ${obstacle}. To replace it yourself, stop this and run \`slipway cluster replace ${store.name} ${machine.name}\`.`;
    if (!told.has(text)) context.note(text);
    told.add(text);
  }

  async function pass(kube: Kube, signal: AbortSignal): Promise<void> {
    const checks = await ourHealthChecks(management.client, signal);
    const observed = await observeCluster(kube, signal);
    const { view } = management;
    if (view.cluster?.spec.paused) return;
    await removeOrphanNodes(kube, observed.nodes, management, signal);
    const { machines } = machineList(answers, rosterOf(view, hasHosts), observed);
    for (const { name, health } of machines) if (health === 'ready') proven.add(name);
    for (const dead of deadMachines(checks, machines, observed.nodes, Date.now())) {
      const { machine, cause, mustWait } = dead;
      if (mustWait && !hasHosts) continue;
      let obstacle = hasHosts ? 'its host may only be restarting' : dead.obstacle;
      if (!proven.has(machine.name)) obstacle ??= 'it has never been ready, so another would fare no better';
      if (machine.role === 'control-plane')
        obstacle ??= await liveQuorumObstacle(kube, otherControlPlanes(machine, machines), view, signal);
      if (obstacle) {
        report(dead, obstacle);
        continue;
      }
      await deleteMachine(cluster, machine);
      return context.note(`Replacing ${machine.name}: ${cause}.`);
    }
  }

  const kube = await cluster.connect();
  for (;;) {
    await pass(kube, AbortSignal.any([context.signal, AbortSignal.timeout(PASS_LIMIT_MS)])).catch((error: unknown) => {
      context.signal.throwIfAborted();
      const text = `The machines could not be checked: ${messageOf(error)}`;
      context.log({ time: Date.now(), source: 'slipway', level: 'warn', text });
    });
    context.waitingFor('you to stop it');
    await pause(PASS_MS, context.signal);
  }
}
