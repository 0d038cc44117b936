// A Machine changes in a real API server, and goes through the watch, the run and its record to the real window.
// That is the longer way, which a run of the command line takes. No controller runs, so that only our changes happen.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Kube } from '../../shared/node/kube/client.ts';
import { CLUSTER, MACHINE, MACHINE_DEPLOYMENT } from '../../shared/node/kube/cluster-api.ts';
import { groupOf, type Kind } from '../../shared/node/kube/objects.ts';
import { freePort } from '../../shared/node/process/ports.ts';
import { masker } from '../../electron/engine/answers/mask.ts';
import { ProviderErrors } from '../../electron/engine/clusters/session/provider-errors.ts';
import { ClusterStore } from '../../electron/engine/clusters/store.ts';
import { conditionTree } from '../../electron/engine/clusters/view/tree.ts';
import { type ClusterView, MACHINE_KINDS } from '../../electron/engine/clusters/view/view.ts';
import { workersWait } from '../../electron/engine/clusters/view/waits.ts';
import { watchCluster } from '../../electron/engine/clusters/view/watch.ts';
import { saveRun } from '../../electron/engine/runs/run-store.ts';
import { Run, type StepContext } from '../../electron/engine/runs/run.ts';
import { createCa } from '../../electron/engine/system/certificates.ts';
import { AppWindow } from '../e2e/pages/app-window.ts';
import { Workstation } from '../e2e/workstation.ts';
import { startGuestServer } from '../support/clouds/guest-server.ts';
import { recordCluster } from '../support/recorded-cluster.ts';
import { provideScreen } from '../support/virtual-screen.ts';
import { measured, type Measurement, medianOf } from './measurement.ts';
import { cpuMilliseconds } from './probes.ts';

const KINDS = [CLUSTER, ...MACHINE_KINDS];
const MACHINES = 1000;
const CHANGES = 15;
const AWS_MACHINE: Kind = { apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta2', kind: 'AWSMachine' };
const MACHINE_CONDITIONS =
  'Available Ready UpToDate BootstrapConfigReady InfrastructureReady NodeHealthy NodeReady Paused Deleting';

const machineName = (index: number) => `worker-${String(index).padStart(4, '0')}`;
const metadataOf = (name: string) => ({ name, namespace: 'default' });
const unmet = (types: string, message: string) =>
  types.split(' ').map((type) => ({ type, status: 'False', reason: 'NotReady', message }));

/** None is ready and each has its own message, so that no rows fold: the largest tree that they can make. */
function objectsOf(name: string) {
  const waiting = `Waiting for AWSMachine ${name} to report spec.providerID`;
  return [
    {
      ...MACHINE,
      metadata: { ...metadataOf(name), labels: { 'cluster.x-k8s.io/deployment-name': 'workers' } },
      spec: { infrastructureRef: { apiGroup: groupOf(AWS_MACHINE), kind: AWS_MACHINE.kind, name } },
      status: { conditions: unmet(MACHINE_CONDITIONS, waiting), initialization: { bootstrapDataSecretCreated: true } },
    },
    {
      ...AWS_MACHINE,
      metadata: metadataOf(name),
      status: { conditions: unmet('Ready InstanceReady SecurityGroupsReady', `Instance ${name} is pending`) },
    },
  ];
}

function definitionOf(kind: Kind) {
  const plural = `${kind.kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${groupOf(kind)}` },
    spec: {
      group: groupOf(kind),
      scope: 'Namespaced',
      names: { plural, kind: kind.kind },
      versions: [{ name: 'v1beta2', served: true, storage: true, schema }],
    },
  };
}

async function populate(kube: Kube) {
  const kinds = [...KINDS, AWS_MACHINE];
  for (const kind of kinds) await kube.create(definitionOf(kind));
  for (const kind of kinds) while (!(await kube.list(kind).catch(() => undefined))) await sleep(100);
  const objects = [
    { ...CLUSTER, metadata: metadataOf('bench'), spec: {} },
    { ...MACHINE_DEPLOYMENT, metadata: metadataOf('workers'), spec: { replicas: MACHINES } },
    ...Array.from({ length: MACHINES }, (_, index) => objectsOf(machineName(index))).flat(),
  ];
  while (objects.length > 0) await Promise.all(objects.splice(0, 50).map((object) => kube.create(object)));
}

/** Does with each view what `ManagementCluster` does. */
function watchInRun(kube: Kube, store: ClusterStore) {
  const run = ({ showTree, showTrouble, waitingFor, signal }: StepContext) => {
    const trouble = new ProviderErrors(store.name, showTrouble);
    const update = (view: ClusterView) => {
      showTree(conditionTree(view)!);
      trouble.onView(view);
      waitingFor(workersWait(view) ?? '');
    };
    watchCluster(kube, KINDS, [AWS_MACHINE], update, signal);
    return new Promise<void>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  };
  return new Run({
    cluster: store.name,
    operation: 'scale-cluster',
    steps: [{ id: 'workers', title: 'Wait for the workers', run }],
    timeoutMs: 600_000,
    redact: masker([randomBytes(15).toString('hex'), randomBytes(30).toString('base64')]),
    log() {},
    save: (snapshot) => saveRun(store.runs, snapshot),
    release: async () => {},
  });
}

export async function benchTree(): Promise<Measurement[]> {
  await using stack = new AsyncDisposableStack();
  stack.use(await provideScreen());
  const workstation = stack.use(new Workstation());
  await recordCluster(workstation.path, 'bench');
  const address = { host: '127.0.0.1', port: await freePort(), etcdPort: await freePort() };
  const [folder, authority] = [join(workstation.folder, 'server'), await createCa('bench')];
  const kube = await startGuestServer(folder, address, authority, stack, AbortSignal.timeout(120_000));
  await populate(kube);

  process.env.SLIPWAY_HOME = workstation.path;
  const store = new ClusterStore('bench');
  stack.use(await store.lock.acquire('scale-cluster', () => new Error('The cluster is busy.')));
  stack.adopt(watchInRun(kube, store), async (run) => void (run.cancel(), await run.finished));
  const app = await workstation.launch();
  const window = new AppWindow(app, await app.firstWindow());
  const { conditions } = window.run;
  await window.home.press('Open', 'bench');
  await window.cluster.openTab('Last run');
  await conditions.getByText(`Instance ${machineName(0)} is pending`).waitFor();

  const samples: number[] = [];
  const work: number[] = [];
  const cpuUsed = async () =>
    (await cpuMilliseconds(app)) + (process.cpuUsage().user + process.cpuUsage().system) / 1000;
  for (let change = 1; change <= CHANGES; change++) {
    await sleep(700);
    const message = `Instance has failed ${change} times`;
    const watch = await conditions.evaluateHandle(
      (card, text) => ({
        paintedAt: new Promise<number>((painted) => {
          const observer = new MutationObserver(() => {
            if (!card.textContent.includes(text)) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => painted(Date.now())));
          });
          observer.observe(card, { subtree: true, childList: true, characterData: true });
        }),
      }),
      message,
    );
    const cpuBefore = await cpuUsed();
    const began = Date.now();
    const status = { conditions: unmet('Ready InstanceReady SecurityGroupsReady', message) };
    await kube.patch({ ...AWS_MACHINE, metadata: metadataOf(machineName(0)) }, { status });
    samples.push((await watch.evaluate(({ paintedAt }) => paintedAt)) - began);
    work.push((await cpuUsed()) - cpuBefore);
  }
  await conditions.getByRole('button').first().click();
  await window.capture('thousand-machines');
  return [
    medianOf('tree: a change painted, with 1,000 Machines', 'ms', samples, 250),
    measured('tree: the slowest', 'ms', Math.max(...samples)),
    medianOf('tree: CPU for a change, in the run and the app', 'ms', work),
  ];
}
