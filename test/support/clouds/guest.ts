// An emulated machine never boots, so this does what its operating system would. The controllers stay real.
import { randomInt } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { MACHINE } from '../../../shared/node/kube/cluster-api.ts';
import { connectWithKubeconfig } from '../../../shared/node/kube/load-kubeconfig.ts';
import { CONFIG_MAP, NODE, POD, reference, SECRET, textIn } from '../../../shared/node/kube/objects.ts';
import { pause } from '../../../shared/node/async/wait.ts';
import { readIfPresent } from '../../../shared/node/storage/files.ts';
import { createCa, issue } from '../../../electron/engine/system/certificates.ts';
import { messageOf } from '../../../shared/common/errors.ts';
import { startGuestServer } from './guest-server.ts';
import { playWorkloads } from './guest-workloads.ts';

const PASS_MS = 400;
const KUBEADM_CONFIG = { apiVersion: 'bootstrap.cluster.x-k8s.io/v1beta2', kind: 'KubeadmConfig' };
const CONTROL_PLANE_ROLE = 'node-role.kubernetes.io/control-plane';
const STATIC_PODS = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];

export interface GuestOptions {
  /** A SLIPWAY_HOME, or what has one as its `path`. */
  home: string | { path: string };
  name: string;
  /** Where its API server listens, which must be the cluster's endpoint. */
  host?: string;
  port?: number;
  /** Called for each Machine until it has once succeeded, such as `vcsim.giveAddress`. */
  onMachine?: (name: string, address: string) => Promise<void>;
}

/** Below the kernel's ephemeral range, since the system takes its ports from that before the guest binds these. */
const portForLater = () => randomInt(20_000, 30_000);

const isControlPlane = (machine: any) => 'cluster.x-k8s.io/control-plane' in machine.metadata.labels;

function nodeFor(machine: any, isReady: boolean) {
  const calm = ['MemoryPressure', 'DiskPressure', 'PIDPressure'].map((type) => ({ type, status: 'False' }));
  return {
    ...NODE,
    metadata: { name: machine.metadata.name, labels: isControlPlane(machine) ? { [CONTROL_PLANE_ROLE]: '' } : {} },
    spec: {
      providerID: machine.spec.providerID,
      taints: isControlPlane(machine) ? [{ key: CONTROL_PLANE_ROLE, effect: 'NoSchedule' }] : [],
    },
    status: {
      conditions: [{ type: 'Ready', status: isReady ? 'True' : 'False' }, ...calm],
      nodeInfo: { kubeletVersion: machine.spec.version },
    },
  };
}

async function runStaticPods(guest: Kube, node: string) {
  for (const component of STATIC_PODS) {
    const pod = {
      ...POD,
      metadata: {
        name: `${component}-${node}`,
        namespace: 'kube-system',
        labels: { tier: 'control-plane', component },
        annotations: { 'kubernetes.io/config.mirror': node },
      },
      spec: { nodeName: node, terminationGracePeriodSeconds: 0, containers: [{ name: component, image: component }] },
    };
    await guest.createIfAbsent(pod);
    await guest.patch(
      pod,
      { status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] } },
      '/status',
    );
  }
}

/** As `kubeadm join` needs. The first control plane has none. */
async function holdsValidToken(system: Kube, guest: Kube, { metadata, spec }: any) {
  const config = await system.find<any>(reference(KUBEADM_CONFIG, spec.bootstrap.configRef.name, metadata.namespace));
  const [id] = config.spec.joinConfiguration?.discovery?.bootstrapToken?.token?.split('.') ?? [];
  return !id || Boolean(await guest.find(reference(SECRET, `bootstrap-token-${id}`, 'kube-system')));
}

async function joinCluster(system: Kube, guest: Kube, machine: any, isReady: boolean) {
  const { name, namespace } = machine.metadata;
  if (isControlPlane(machine)) {
    const configuration = `apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: ${machine.spec.version}\n`;
    const config = {
      ...reference(CONFIG_MAP, 'kubeadm-config', 'kube-system'),
      data: { ClusterConfiguration: configuration },
    };
    await guest.createIfAbsent(config);
    // Otherwise the control plane's controller would read it from the machine itself.
    const annotations = { 'machine.cluster.x-k8s.io/certificates-expiry': '2099-01-01T00:00:00Z' };
    await system.patch(reference(KUBEADM_CONFIG, machine.spec.bootstrap.configRef.name, namespace), {
      metadata: { annotations },
    });
    await runStaticPods(guest, name);
  }
  await guest.createIfAbsent(nodeFor(machine, isReady));
}

/** Follows the cluster's system across runs. Create the cluster with `variables`, and with `host` and `port` as its endpoint. */
export async function startGuest({ home, name, host = '127.0.0.1', port: wantedPort, onMachine }: GuestOptions) {
  const stack = new AsyncDisposableStack();
  const folder = stack.adopt(mkdtempSync(join(tmpdir(), 'slipway-guest-')), (path) =>
    rmSync(path, { recursive: true, force: true }),
  );
  const address = { host, port: wantedPort ?? portForLater(), etcdPort: portForLater() };
  const stopping = new AbortController();
  const server = Promise.withResolvers<Kube>();
  const addresses = new Map<string, string>();
  const [addressed, joined] = [new Set<string>(), new Set<string>()];
  let serving: Promise<Kube> | undefined;
  let connected: { text: string; kube: Kube } | undefined;
  let followed = home;

  // With external etcd, the control plane's controller asks for no port-forward to an etcd pod.
  const certificates = join(folder, 'etcd-certificates');
  const etcdAuthority = await createCa('guest-etcd');
  const client = await issue(etcdAuthority, { name: 'kube-apiserver' });
  mkdirSync(certificates);
  for (const [file, text] of Object.entries({
    'ca.crt': etcdAuthority.cert,
    'client.crt': client.cert,
    'client.key': client.key,
  }))
    writeFileSync(join(certificates, file), text);

  async function connect() {
    const path = join(
      typeof followed === 'string' ? followed : followed.path,
      'clusters',
      name,
      'system/tmp/kubeconfig',
    );
    const text = await readIfPresent(path);
    if (text && text !== connected?.text) connected = { text, kube: await connectWithKubeconfig(path) };
    return text ? connected?.kube : undefined;
  }

  async function boot(system: Kube, cluster: Kube, machine: any) {
    const { name: machineName, deletionTimestamp } = machine.metadata;
    if (deletionTimestamp || joined.has(machineName) || !machine.spec.bootstrap.dataSecretName) return;
    if (!addresses.has(machineName)) addresses.set(machineName, `10.0.0.${addresses.size + 10}`);
    if (!addressed.has(machineName)) await onMachine?.(machineName, addresses.get(machineName)!);
    addressed.add(machineName);
    if (!machine.spec.providerID || !(await holdsValidToken(system, cluster, machine))) return;
    await joinCluster(system, cluster, machine, guest.hasPodNetwork);
    joined.add(machineName);
  }

  async function pass() {
    const system = await connect();
    if (!system) return;
    const signal = AbortSignal.any([stopping.signal, AbortSignal.timeout(20_000)]);
    if (!serving) {
      const secret = await system.find(reference(SECRET, `${name}-ca`, 'default'), signal);
      if (!secret) return;
      const authority = { cert: textIn(secret, 'tls.crt')!, key: textIn(secret, 'tls.key')! };
      serving = startGuestServer(folder, address, authority, stack, stopping.signal);
      playWorkloads(await serving, remember, stopping.signal);
      server.resolve(await serving);
    }
    const cluster = await serving;
    const { items } = await system.list(MACHINE, 'default', signal);
    if (guest.boots) await Promise.all(items.map((machine) => boot(system, cluster, machine).catch(remember)));
  }

  const remember = (error: unknown) => void (guest.lastError = messageOf(error));
  const guest = {
    ...address,
    variables: { ETCD_ENDPOINTS: `https://127.0.0.1:${address.etcdPort}`, ETCD_CERTIFICATES: certificates },
    /** An administrator's, which exists once `kube` has resolved. */
    kubeconfig: join(folder, 'kubeconfig'),
    /** While this is false, new machines hang. */
    boots: true,
    /** While this is false, new nodes are not Ready. */
    hasPodNetwork: true,
    /** Each pass tries again, since the system comes and goes. This is for finding out why a test hangs. */
    lastError: '',
    kube: () => server.promise,
    follow: (other: GuestOptions['home']) => void (followed = other),
    async [Symbol.asyncDispose]() {
      stopping.abort();
      await playing;
      await stack.disposeAsync();
    },
  };
  const playing = (async () => {
    while (!stopping.signal.aborted) {
      await pass().catch(remember);
      await pause(PASS_MS, stopping.signal).catch(() => {});
    }
  })();
  return guest;
}

export type Guest = Awaited<ReturnType<typeof startGuest>>;
