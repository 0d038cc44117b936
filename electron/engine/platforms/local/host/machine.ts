import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Answers } from '../../../../../shared/common/answers.ts';
import type { ClusterVolume } from '../../../../../shared/common/cluster-contents.ts';
import { codeOf, SlipwayError, toFailure } from '../../../../../shared/common/errors.ts';
import { base64 } from '../../../../../shared/node/kube/objects.ts';
import type { CertificateAccess } from '../../../../../shared/node/kube/connection.ts';
import { isAlive, type ProcessIdentity } from '../../../../../shared/node/process/identity.ts';
import { LOOPBACK } from '../../../../../shared/node/process/ports.ts';
import { sendSignal } from '../../../../../shared/node/process/signals.ts';
import { pollUntil } from '../../../../../shared/node/async/wait.ts';
import {
  makePrivateFolder,
  namesIn,
  readIfPresent,
  removeHalfWritten,
  writePrivateFile,
} from '../../../../../shared/node/storage/files.ts';
import type { NodeImages } from '../../node-images.ts';
import type { Host, HostStatus } from '../../platform.ts';
import { IN_NODE, supervisorStatuses, volumeLists } from '../supervisor-plan.ts';
import { machineSettings } from '../manifests.ts';
import {
  type MachineFiles,
  machineFiles,
  type MachineSettings,
  storedKeys,
  storedProcess,
  storedSettings,
} from './machine-files.ts';

const STOP_GRACE_MS = 30_000;
const KILL_LIMIT_MS = 15_000;
const ANSWER_LIMIT_MS = 4000;

export function machineFolder(machines: string, namespace: string, name: string): string {
  return join(machines, `${namespace}.${name}`);
}

/**
 * One local cluster as the host sees it. Any process may make one of these, since the truth is on disk.
 * `cluster list` does, and its start time is why the other methods import their code late.
 */
export class LocalMachine implements Host {
  readonly #files: MachineFiles;
  readonly statusFolders: string[];
  readonly logFile: string;

  constructor(folder: string) {
    this.#files = machineFiles(folder);
    this.statusFolders = [folder, this.#files.exchange];
    this.logFile = this.#files.log;
  }

  define(answers: Answers): Promise<void> {
    return this.ensureSettings(machineSettings(answers));
  }

  /** Only the first call counts: a cluster's shape is fixed for life. */
  async ensureSettings(settings: MachineSettings): Promise<void> {
    if (await storedSettings.read(this.#files.settings)) return;
    await makePrivateFolder(this.#files.folder);
    await storedSettings.write(this.#files.settings, settings);
  }

  async status(): Promise<HostStatus> {
    // In this order: a supervisor that fails writes why, and then exits.
    const running = await this.#runningProcess();
    const reported = await supervisorStatuses.read(this.#files.status).catch(() => undefined);
    const port = (await storedSettings.read(this.#files.settings))?.port;
    const known = {
      endpoint: port === undefined ? undefined : `https://${LOOPBACK}:${port}`,
      failure: reported?.failure,
    };
    if (!running) return { ...known, phase: 'stopped', processes: reported?.failure ? reported.processes : [] };
    return { phase: 'starting', processes: [], ...reported, ...known };
  }

  /** The administrator's credentials, once it has been launched. */
  async access(): Promise<CertificateAccess | undefined> {
    const [keys, { endpoint }] = await Promise.all([storedKeys.read(this.#files.keys), this.status()]);
    return keys && endpoint ? { server: endpoint, ca: keys.authority.cert, ...keys.admin } : undefined;
  }

  async answers(): Promise<boolean> {
    const { answersOk } = await import('../../../../../shared/node/process/probe.ts');
    const access = await this.access();
    return access !== undefined && answersOk(`${access.server}/livez`, access, ANSWER_LIMIT_MS);
  }

  async repairKubeconfig(path: string): Promise<void> {
    const [access, settings] = await Promise.all([this.access(), storedSettings.read(this.#files.settings)]);
    if (!access || !settings) return;
    const { renderKubeconfig } = await import('../../../../../shared/node/kube/kubeconfig.ts');
    const text = (await readIfPresent(path)) ?? '';
    // Otherwise it stays as it is, since kubectl keeps the user's namespace there.
    const parts = [access.server, 'current-context', ...[access.ca, access.cert, access.key].map((pem) => base64(pem))];
    if (!parts.every((part) => text.includes(part)))
      await writePrivateFile(path, renderKubeconfig(settings.name, access));
  }

  async launch(signal: AbortSignal): Promise<void> {
    await this.stop();
    try {
      await (await import('./launch.ts')).launchMachine(this.#files, signal);
    } catch (error) {
      await this.stop();
      if (signal.aborted) throw error;
      // When the provider launches, another process watches the status and has to say why it failed.
      await makePrivateFolder(this.#files.exchange);
      await supervisorStatuses.write(this.#files.status, {
        phase: 'starting',
        processes: [],
        failure: toFailure(error),
      });
      throw error;
    }
  }

  async keep(): Promise<void> {
    await rm(this.#files.keep, { force: true });
    await writeFile(this.#files.keep, '', { flag: 'wx' });
  }

  async stop(): Promise<void> {
    const running = await this.#runningProcess();
    if (
      running &&
      !(await ends(running, 'SIGTERM', STOP_GRACE_MS)) &&
      !(await ends(running, 'SIGKILL', KILL_LIMIT_MS))
    ) {
      throw new SlipwayError('stop-failed', `The cluster's process ${running.pid} does not end, even when killed.`, {
        remedy: 'It is probably stuck on a disk. Check the kernel log, then try again.',
      });
    }
    await Promise.all(
      [this.#files.keep, this.#files.status, this.#files.process].map((file) => rm(file, { force: true })),
    );
    await Promise.all(this.statusFolders.map(removeHalfWritten));
  }

  async images(): Promise<NodeImages> {
    return (await import('./load-image.ts')).localImages(() => this.#sandboxPid(), this.#files.folder);
  }

  /** The supervisor's last list, and any volume's folder that the list lacks. */
  async volumes(): Promise<ClusterVolume[]> {
    const { volumes = [] } = (await volumeLists.read(this.#files.volumes).catch(() => undefined)) ?? {};
    const folders = await namesIn(join(this.#files.root, IN_NODE.volumes));
    const unlisted = folders.filter((folder) => !volumes.some(({ name }) => name === folder));
    return [...volumes, ...unlisted.map((name) => ({ uid: name, name }))];
  }

  /** Stops it and removes all its data. */
  async destroy(signal: AbortSignal): Promise<void> {
    await this.stop();
    try {
      await rm(this.#files.folder, { recursive: true, force: true });
    } catch (error) {
      if (codeOf(error) !== 'EACCES' && codeOf(error) !== 'EPERM') throw error;
      // Pods' files belong to subordinate ids, which only the node's own root can remove.
      await (await import('./user-namespace.ts')).runAsNodeRoot(['rm', '-rf', '--', this.#files.sandbox], signal);
      await rm(this.#files.folder, { recursive: true, force: true });
    }
  }

  async #sandboxPid(): Promise<number> {
    const running = await this.#runningProcess();
    if (running) return running.pid;
    throw new SlipwayError('not-running', 'The cluster has stopped.', { remedy: 'Start it, then try again.' });
  }

  async #runningProcess(): Promise<ProcessIdentity | undefined> {
    // If this record is damaged, the supervisor still ends by itself once `keep` is gone.
    const recorded = await storedProcess.read(this.#files.process).catch(() => undefined);
    return recorded && (await isAlive(recorded)) ? recorded : undefined;
  }
}

async function ends(leader: ProcessIdentity, signal: NodeJS.Signals, limitMs: number): Promise<boolean> {
  if (await isAlive(leader)) sendSignal(-leader.pid, signal);
  return pollUntil(async () => !(await isAlive(leader)), AbortSignal.timeout(limitMs), 20).catch(() => false);
}
