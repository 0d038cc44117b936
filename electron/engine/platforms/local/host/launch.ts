import type { ChildProcess } from 'node:child_process';
import { open, rm } from 'node:fs/promises';
import type { Server } from 'node:net';
import { SlipwayError, toFailure } from '../../../../../shared/common/errors.ts';
import { spawnDetached } from '../../../../../shared/node/process/detached.ts';
import { AS_NODE } from '../../../../../shared/node/process/environment.ts';
import { identify } from '../../../../../shared/node/process/identity.ts';
import { portOf } from '../../../../../shared/node/process/ports.ts';
import { SYSTEM_PATH } from '../../../../../shared/node/process/programs.ts';
import { sendSignal } from '../../../../../shared/node/process/signals.ts';
import { unlessAborted } from '../../../../../shared/node/async/wait.ts';
import { readIfPresent } from '../../../../../shared/node/storage/files.ts';
import { type SupervisorPlan, supervisorStatuses, IN_NODE } from '../supervisor-plan.ts';
import { bindApiPort } from './api-port.ts';
import { idMaps } from './id-maps.ts';
import { type MachineFiles, storedProcess, storedSettings } from './machine-files.ts';
import { prepareSupervisor } from './plan.ts';
import { startUplink } from './uplink.ts';
import { mapIds } from './user-namespace.ts';

const LIFELINE_FD = 4;

/** Resolves once the supervisor has its plan. The supervisor ends with this process until it is told to stay. */
export async function launchMachine(files: MachineFiles, signal: AbortSignal): Promise<void> {
  const settings = await storedSettings.read(files.settings);
  if (!settings) {
    throw new SlipwayError('state-damaged', `${files.settings} is missing.`, {
      remedy: 'Restore the file from a backup, or delete the cluster.',
    });
  }
  const maps = settings.nodes > 0 ? await idMaps() : undefined;
  using cleanUp = new DisposableStack();
  const listener = cleanUp.adopt(await bindApiPort(settings.port), (server) => void server.close());
  // Whoever connects before the supervisor has the socket will try again.
  listener.on('connection', (socket) => socket.destroy());
  if (settings.port === undefined) await storedSettings.write(files.settings, { ...settings, port: portOf(listener) });

  const { plan, command } = await prepareSupervisor(files, settings, signal);
  // For appending, so that the supervisor can empty it.
  await rm(files.bootLog, { force: true });
  await using bootLog = await open(files.bootLog, 'a', 0o600);
  const [program = '', ...args] = command;
  const child = spawnDetached(program, args, {
    cwd: files.sandbox,
    env: { ...AS_NODE, PATH: maps ? `${IN_NODE.boot}/bin:${SYSTEM_PATH}` : SYSTEM_PATH, HOME: maps ? '/' : files.root },
    stdio: [maps ? 'pipe' : 'ignore', maps ? 'pipe' : 'ignore', bootLog.fd, 'ipc', 'pipe'],
  });
  const exited = new Promise<void>((resolve) => child.once('exit', () => resolve()).on('error', () => resolve()));
  const booted = new Promise<boolean>((resolve) => {
    child.once('message', () => resolve(true));
    void exited.then(() => resolve(false));
  });
  const lifeline = child.stdio[LIFELINE_FD];
  cleanUp.defer(() => void lifeline?.destroy());

  try {
    const identity = child.pid === undefined ? undefined : await identify(child.pid);
    if (identity) await storedProcess.write(files.process, identity);
    if (maps) await mapIds(child, maps, signal);
    if (!identity || !(await unlessAborted(booted, signal))) throw await endedEarly(files);
    if (plan.node && lifeline) plan.node.outbound = await startUplink(identity.pid, lifeline, bootLog.fd, signal);
    await handOver(child, plan, listener);
  } catch (error) {
    if (child.pid !== undefined && child.exitCode === null && child.signalCode === null)
      sendSignal(-child.pid, 'SIGKILL');
    await exited;
    throw error;
  }
  void exited.then(() => (child.exitCode === 0 ? undefined : recordCrash(files))).catch(() => undefined);
  child.unref();
  child.channel?.unref();
}

function handOver(child: ChildProcess, plan: SupervisorPlan, listener: Server): Promise<void> {
  return new Promise((resolve, reject) => {
    child.once('message', () => resolve()).once('exit', () => resolve());
    child.send(plan, listener, (error) => error && reject(error));
  });
}

async function endedEarly(files: MachineFiles): Promise<SlipwayError> {
  const logTail = ((await readIfPresent(files.bootLog)) ?? '').split('\n').filter(Boolean).slice(-20);
  return new SlipwayError('node-ended', 'The cluster’s supervisor ended before the cluster was ready.', {
    remedy: 'Run `slipway doctor` to see what this machine lacks, then try again.',
    logTail,
  });
}

/** A supervisor that is killed cannot say so itself, and whoever waits for it would wait in vain. */
async function recordCrash(files: MachineFiles): Promise<void> {
  const status = await supervisorStatuses.read(files.status);
  if (status?.failure || status?.phase === 'ready') return;
  await supervisorStatuses.write(files.status, {
    phase: 'starting',
    processes: [],
    failure: toFailure(await endedEarly(files)),
  });
}
