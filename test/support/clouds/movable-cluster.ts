// A finished vSphere cluster called "demo", on vcsim, and ways to see who manages it.
import type { Kube } from '../../../shared/node/kube/client.ts';
import { CLUSTER } from '../../../shared/node/kube/cluster-api.ts';
import { reference } from '../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../shared/node/kube/retry.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';
import { System } from '../../../electron/engine/system/system.ts';
import { startGuest } from './guest.ts';
import { TestHome } from '../home.ts';
import { startVcsim } from './vcsim.ts';

export const clusterIn = (kube: Kube) => kube.find<any>(reference(CLUSTER, 'demo', 'default'));

export async function createMovableCluster(stack: AsyncDisposableStack, host = '127.0.0.1') {
  const vcsim = stack.use(await startVcsim({ host }));
  const home = stack.use(new TestHome());
  const guest = stack.use(await startGuest({ home, name: 'demo', host, onMachine: vcsim.giveAddress }));
  const endpoint = { CONTROL_PLANE_ENDPOINT_IP: host, CONTROL_PLANE_ENDPOINT_PORT: String(guest.port) };
  const variables = { ...vcsim.variables, ...guest.variables, ...endpoint };
  const answers = home.file(
    'demo.yaml',
    JSON.stringify({ version: 1, name: 'demo', platform: 'vsphere', workers: 1, variables }),
  );
  Object.assign(home.env, vcsim.env);
  await home.ok('cluster', 'create', '-f', answers);
  delete home.env.VSPHERE_PASSWORD;

  return {
    vcsim,
    home,
    guest,
    answers,
    summary: async () => (await home.ok('cluster', 'list')).clusters.find((one: any) => one.name === 'demo'),
    /** The Cluster in the stopped system's own etcd, read with no controller running. */
    async stored() {
      const quiet = { log: () => {}, health: () => {}, onFailure: () => {} };
      await using system = new System({ folder: home.inCluster('demo', 'system'), controllers: [], ...quiet });
      const signal = AbortSignal.timeout(120_000);
      await system.run(signal);
      return await pollUntil(() => retryTransient(() => clusterIn(system.client), signal), signal);
    },
  };
}

export type MovableCluster = Awaited<ReturnType<typeof createMovableCluster>>;
