// A finished vSphere cluster called "demo", on vcsim, and ways to see who manages it.
import type { Kube } from '../../../shared/node/kube/client.ts';
import { CLUSTER } from '../../../shared/node/kube/cluster-api.ts';
import { reference } from '../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../shared/node/kube/retry.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';
import { System } from '../../../electron/engine/system/system.ts';
import { classTemplate } from './class-template.ts';
import { startGuest } from './guest.ts';
import { TestHome } from '../home.ts';
import { startVcsim } from './vcsim.ts';

export const clusterIn = (kube: Kube) => kube.find<any>(reference(CLUSTER, 'demo', 'default'));

/** What "demo" is created on. It signs `home` in, and ends with it. */
export async function startVsphereSite(home: TestHome, host = '127.0.0.1') {
  const vcsim = home.afterwards.use(await startVcsim({ host }));
  const guest = home.afterwards.use(await startGuest({ home, name: 'demo', host, onMachine: vcsim.giveAddress }));
  Object.assign(home.env, vcsim.env);
  const endpoint = { CONTROL_PLANE_ENDPOINT_IP: host, CONTROL_PLANE_ENDPOINT_PORT: String(guest.port) };
  const variables = { ...vcsim.variables, ...guest.variables, ...endpoint };
  const answersFile = (more: object) =>
    home.file('demo.yaml', JSON.stringify({ name: 'demo', platform: 'vsphere', variables, ...more }));
  /** With no worker, from the ClusterClass template and `extra` documents. */
  function classAnswersFile(extra: string) {
    const { VSPHERE_SERVER, VSPHERE_USERNAME, VSPHERE_TLS_THUMBPRINT, VSPHERE_TEMPLATE } = vcsim.variables;
    const asked = { VSPHERE_SERVER, VSPHERE_USERNAME, VSPHERE_TLS_THUMBPRINT, VSPHERE_TEMPLATE };
    const template = home.file('template.yaml', classTemplate(guest) + extra);
    return answersFile({ workers: 0, template, variables: asked });
  }
  return { vcsim, guest, answersFile, classAnswersFile };
}

export async function createMovableCluster(stack: AsyncDisposableStack, host?: string) {
  const home = stack.use(new TestHome());
  const { vcsim, guest, answersFile } = await startVsphereSite(home, host);
  const answers = answersFile({ version: 1, workers: 1 });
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
