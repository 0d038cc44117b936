// `cluster create` on two bare hosts, and the same cluster made by hand, in turn and each time on new machines.
import { join } from 'node:path';
import { type Timeline, timelineOf } from '../chaos/killer.ts';
import { CHECKOUT } from '../support/home.ts';
import { labObstacle } from '../support/machines/lab.ts';
import { SshCluster } from '../support/machines/ssh-cluster.ts';
import { kubeadmByHand } from './baselines/kubeadm-by-hand.ts';
import { type Measurement, medianOf, ratioOf, ROUNDS, secondsFor } from './measurement.ts';

async function secondsByHand() {
  await using cluster = await SshCluster.onMachines(2);
  return await secondsFor(await kubeadmByHand(cluster));
}

async function secondsBySlipway() {
  await using cluster = await SshCluster.onMachines(2);
  cluster.home.launcher = [join(CHECKOUT, 'scripts/slipway')];
  const creating = cluster.startCreate();
  const [created, steps] = await Promise.all([secondsFor(() => creating.done), timelineOf(creating)]);
  return { created, steps, deleted: await secondsFor(() => cluster.ok('delete')) };
}

export async function benchHosts(): Promise<Measurement[]> {
  const obstacle = labObstacle();
  if (obstacle) {
    console.log(`\nThe benchmark "hosts" is left out. ${obstacle}`);
    return [];
  }
  const times = { byHand: [] as number[], create: [] as number[], delete: [] as number[] };
  const timeline: Timeline = [];
  for (let round = 0; round < ROUNDS; round++) {
    times.byHand.push(await secondsByHand());
    const { created, steps, deleted } = await secondsBySlipway();
    timeline.push(...steps);
    times.create.push(created);
    times.delete.push(deleted);
  }
  const create = medianOf('two hosts: cluster create', 's', times.create);
  const byHand = medianOf('two hosts: kubeadm by hand', 's', times.byHand);
  const profile = [...Map.groupBy(timeline, ({ step }) => step)].map(([step, runs]) =>
    medianOf(
      `two hosts: step ${step}`,
      's',
      runs.map(({ ms }) => ms / 1000),
    ),
  );
  const deletion = medianOf('two hosts: cluster delete', 's', times.delete);
  return [create, byHand, ratioOf(create, byHand, 1.3), ...profile, deletion];
}
