import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { renderKubeconfig } from '../../../shared/node/kube/kubeconfig.ts';
import { retryTransient } from '../../../shared/node/kube/retry.ts';
import { os } from '../../../shared/node/os/index.ts';
import { baseEnvironment, proxyEnvironment } from '../../../shared/node/process/environment.ts';
import { forwardPort, inOwnNetwork } from '../../../shared/node/process/own-network.ts';
import { freePort, LOOPBACK } from '../../../shared/node/process/ports.ts';
import { answersOk } from '../../../shared/node/process/probe.ts';
import type { Launch, ServiceSpec } from '../../../shared/node/process/service.ts';
import { sendSignal } from '../../../shared/node/process/signals.ts';
import { pause } from '../../../shared/node/async/wait.ts';
import { makePrivateFolder, writePrivateFile } from '../../../shared/node/storage/files.ts';
import { issue, type KeyPair } from './certificates.ts';
import { ADMIN_GROUP, LOOPBACK_HOSTS, pairFiles } from './control-plane.ts';
import { type ControllerSpec, fillTemplate } from './controller-spec.ts';
import { type Definition, pointAt } from './definitions.ts';
import { preloadCrds } from './preload-crds.ts';
import type { Servers } from './servers.ts';

const GRACE_MS = 10_000;
/** With no health address, a controller is healthy once it has stayed up this long. */
const SETTLE_MS = 500;

interface Ports {
  health: number;
  webhook: number;
}

export interface ControllerSetting {
  spec: ControllerSpec;
  /** Its own temporary folder. */
  folder: string;
  definitions: readonly Definition[];
}

export interface PreparedController extends ControllerSetting {
  program: string;
  ports: Ports;
  /** The definitions that are not in etcd yet, pointed at `ports`. */
  pending: readonly Definition[];
}

export async function writeOwnFiles(spec: ControllerSpec, folder: string, signal: AbortSignal): Promise<void> {
  for (const [name, text] of Object.entries((await spec.files?.(signal)) ?? {})) {
    signal.throwIfAborted();
    await writePrivateFile(join(folder, name), text);
  }
}

async function takePorts(definitions: readonly Definition[], ca: KeyPair): Promise<[Ports, Definition[]]> {
  const [health, webhook] = await Promise.all([freePort(), freePort()]);
  return [{ health, webhook }, definitions.map((one) => pointAt(one, `https://${LOOPBACK}:${webhook}`, ca.cert))];
}

/** Does what needs no API server. */
export async function prepareController(
  setting: ControllerSetting,
  { ca, plainEtcd }: Servers,
  signal: AbortSignal,
): Promise<PreparedController> {
  const { spec, folder, definitions } = setting;
  const [ports, pointed] = await takePorts(definitions, ca);
  const pending = spec.hasPinnedCrds && plainEtcd ? await preloadCrds(pointed, plainEtcd, signal) : pointed;
  await makePrivateFolder(folder);
  await writeOwnFiles(spec, folder, signal);
  const program = typeof spec.program === 'string' ? spec.program : await spec.program(signal);
  return { ...setting, program, ports, pending };
}

/** Installs a controller's CRDs and webhooks and gives it credentials; the service returned starts it. */
export async function installController(
  controller: PreparedController,
  kube: Kube,
  ca: KeyPair,
  signal: AbortSignal,
): Promise<ServiceSpec> {
  const { spec, folder, program, definitions } = controller;
  let { ports, pending } = controller;
  const install = (until: AbortSignal): Promise<unknown> =>
    Promise.all(pending.map((definition) => retryTransient(() => kube.put(definition, until), until)));

  const kubeconfig = join(folder, 'kubeconfig');
  const [serving, client] = await Promise.all([
    issue(ca, { name: spec.name, hosts: LOOPBACK_HOSTS }),
    issue(ca, { name: spec.name, group: ADMIN_GROUP }),
  ]);
  const config = renderKubeconfig(spec.name, { server: kube.server, ca: ca.cert, ...client });
  for (const [name, text] of Object.entries({ ...pairFiles('tls', serving), kubeconfig: config })) {
    await writeFile(join(folder, name), text, { mode: 0o600 });
  }
  await install(signal);
  let lostPort = false;

  async function prepare(portTaken: boolean, stopping: AbortSignal): Promise<Launch> {
    if (portTaken || lostPort) {
      [ports, pending] = await takePorts(definitions, ca);
      await install(stopping);
    }
    lostPort = false;
    const values = {
      kubeconfig,
      healthAddress: `${LOOPBACK}:${ports.health}`,
      webhookPort: String(ports.webhook),
      certDir: folder,
    };
    const fill = (template: string): string => fillTemplate(template, values);
    const env = Object.fromEntries(Object.entries(spec.env ?? {}).map(([name, value]) => [name, fill(value)]));
    const launch: Launch = {
      program,
      args: spec.args.map(fill),
      // With the user's own HOME, a manager could fall back on their ~/.kube/config.
      env: {
        ...baseEnvironment(),
        ...proxyEnvironment(),
        HOME: folder,
        TMPDIR: folder,
        KUBECONFIG: kubeconfig,
        ...env,
      },
      cwd: spec.cwd ?? folder,
      isHealthy: spec.health ? healthAt(new URL(fill(spec.health)), ca.cert) : healthyOnceSettled(),
    };
    return spec.needsOwnNetwork
      ? confined(launch, folder, [ports.health, ports.webhook], () => (lostPort = true))
      : launch;
  }

  return { name: spec.name, prepare, graceMs: GRACE_MS };
}

/** In a network of its own, it is not healthy until its ports are served here. It is ended if one was taken. */
function confined(launch: Launch, folder: string, ports: readonly number[], onTaken: () => void): Launch {
  const unserved = new Set(ports);
  async function isHealthy(pid: number): Promise<boolean> {
    for (const port of unserved) {
      const outcome = await forwardPort(folder, port);
      if (outcome === 'taken') {
        onTaken();
        sendSignal(pid, 'SIGKILL');
      }
      if (outcome !== 'served') return false;
      unserved.delete(port);
    }
    return launch.isHealthy(pid);
  }
  return { ...inOwnNetwork(launch, folder, ports), isHealthy };
}

/** Anyone can answer plain HTTP on a port, so the answer counts only if our child is the one listening. */
function healthAt(url: URL, ca: string): Launch['isHealthy'] {
  const tls = { ca };
  let isOurs = false;
  return async (pid) => {
    // Looking for the listener is slow, so it waits until there is one.
    isOurs ||= (await answersOk(url.href, tls)) && (await os.groupListensOn(pid, Number(url.port)));
    return isOurs && answersOk(url.href, tls);
  };
}

function healthyOnceSettled(): Launch['isHealthy'] {
  const settled = pause(SETTLE_MS);
  return () => settled.then(() => true);
}
