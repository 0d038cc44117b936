// Gives a pod that waits in `juju-pod-init` its unit's charm, tools and token.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { JUJUD } from '../../shared/common/models/agent-image.ts';
import { DATA_DIR, OPERATOR_PORT, POD_INIT_CONTAINER, unitTag } from '../../shared/common/models/names.ts';
import type { Pod } from '../../shared/node/kube/workloads.ts';
import type { Kube } from '../../shared/node/kube/client.ts';
import { copyToPod } from '../../shared/node/kube/pods/copy.ts';
import { together } from '../../shared/node/async/wait.ts';
import { currentRun, workloadContainer, type UnitPod } from './container-starts.ts';
import { runInContainer } from './pod-command.ts';
import {
  checkFaultSwitch,
  ContainerNotRunning,
  isContainerGone,
  retrying,
  type RetrySettings,
  wasKilled,
} from './retry.ts';
import { confirmToken, newToken, offerToken } from './unit-tokens.ts';

const CLEANUP_LIMIT_MS = 5000;

export interface Initialiser extends RetrySettings {
  kube: Kube;
  namespace: string;
  caCert: string;
  serviceIp: string;
  /** Calls `read` with the application's charm folder, which does not change meanwhile. */
  withCharm: (read: (charmDir: string) => Promise<void>, signal: AbortSignal) => Promise<void>;
  /** The operator's own data folder, which holds the fault switch. */
  dataDir?: string;
}

/** Does nothing for a pod that is past its initialisation, or has been replaced. */
export async function initialiseUnit(options: Initialiser, { unit, pod }: UnitPod, signal: AbortSignal): Promise<void> {
  const attempt = async (): Promise<void> => {
    const now = await options.kube.find<Pod>(pod, signal);
    if (!now || now.metadata.uid !== pod.metadata.uid || currentRun(now, workloadContainer(now))) return;
    const init = now.status?.initContainerStatuses?.find(({ name }) => name === POD_INIT_CONTAINER);
    if (init?.state?.terminated?.exitCode === 0) return;
    if (!currentRun(now, POD_INIT_CONTAINER)) throw new ContainerNotRunning(`${POD_INIT_CONTAINER} is not running`);
    await deliver(options, { unit, pod: now }, signal);
  };
  await retrying(options, unit, attempt, isContainerGone, signal);
}

async function deliver(options: Initialiser, { unit, pod }: UnitPod, signal: AbortSignal): Promise<void> {
  const { kube, namespace } = options;
  const target = { namespace, pod: pod.metadata.name, container: POD_INIT_CONTAINER };
  // The folder has the same path in both pods.
  const folder = await mkdtemp(join(tmpdir(), unitTag(unit)));
  const [charm, caFile, clientFile] = [`${folder}/charm`, `${folder}/ca.crt`, `${folder}/operator-client-cache.yaml`];
  const token = newToken();

  const copyCharm = async (signal: AbortSignal): Promise<void> => {
    await checkFaultSwitch(options.dataDir ?? DATA_DIR);
    await options.withCharm((source) => copyToPod(kube, { ...target, source, destination: charm }, signal), signal);
  };
  const copyText = async (path: string, text: string, mode: number, signal: AbortSignal): Promise<void> => {
    await writeFile(path, text, { mode });
    await copyToPod(kube, { ...target, source: path, destination: path }, signal);
  };
  // JSON is YAML, and spares the Go program a parser.
  const client = JSON.stringify({ version: 1, 'service-address': addressOf(options.serviceIp, OPERATOR_PORT), token });
  const send = [JUJUD, 'caas-unit-init', '--unit', unitTag(unit), '--charm-dir', charm, '--send'];
  const files = ['--operator-file', clientFile, '--operator-ca-cert-file', caFile, '--discard', folder];

  try {
    await runInContainer(kube, target, { command: ['mkdir', '-p', folder] }, signal);
    await together(
      [
        (signal) => retrying(options, unit, () => copyCharm(signal), wasKilled, signal),
        (signal) => copyText(caFile, options.caCert, 0o644, signal),
        (signal) => copyText(clientFile, `${client}\n`, 0o600, signal),
        () => offerToken(kube, pod, token),
      ],
      signal,
    );
    await runInContainer(kube, target, { command: [...send, ...files], cwd: DATA_DIR }, signal);
  } catch (error) {
    const cleanup = { command: ['rm', '-rf', folder] };
    await runInContainer(kube, target, cleanup, AbortSignal.timeout(CLEANUP_LIMIT_MS)).catch(() => undefined);
    throw error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  await confirmToken(kube, pod, token);
  options.log('info', `Initialised ${unit} in pod ${target.pod}.`);
}

export function addressOf(ip: string, port: number): string {
  return `${ip.includes(':') ? `[${ip}]` : ip}:${port}`;
}
