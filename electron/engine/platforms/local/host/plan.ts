// Lays out everything that a supervisor starts from, and says how to start it.
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { isRoot } from '../../../../../shared/node/os/index.ts';
import { namesIn } from '../../../../../shared/node/storage/files.ts';
import { createCa, createEncryptionKey, createSigningKey, issue, needsRenewal } from '../../../system/certificates.ts';
import { ADMIN_GROUP } from '../../../system/control-plane.ts';
import { type SupervisorPlan, IN_NODE } from '../supervisor-plan.ts';
import { BootFolder, makeOwnedFolder } from './boot-folder.ts';
import { bundlePath } from '../../../paths/installation.ts';
import { planControlPlane } from './control-plane-programs.ts';
import { hostTool } from './host-tools.ts';
import { ROOTS_STAND_IN } from './id-maps.ts';
import { type MachineFiles, type MachineKeys, type MachineSettings, storedKeys } from './machine-files.ts';
import { addSystemFiles, exposeRuntime, prepareRoot } from './node-filesystem.ts';
import { nodeNameOf, planNode } from './node-programs.ts';
import { inUserNamespace } from './user-namespace.ts';

export interface PreparedSupervisor {
  plan: SupervisorPlan;
  /** To be run in the sandbox folder. */
  command: string[];
}

async function keysOf(files: MachineFiles, name: string): Promise<MachineKeys> {
  const stored = await storedKeys.read(files.keys);
  if (stored && !needsRenewal(stored.authority)) return stored;
  if (!stored && (await namesIn(files.root)).length > 0) {
    throw new SlipwayError('state-damaged', `${files.keys} is missing, so the cluster's data cannot be opened.`, {
      remedy: 'Restore the file from a backup, or delete the cluster.',
    });
  }
  const authority = await createCa(`slipway-${name}`, stored?.authority.key);
  const admin = await issue(authority, { name: 'admin', group: ADMIN_GROUP });
  const keys = { signingKey: createSigningKey(), encryptionKey: createEncryptionKey(), ...stored, authority, admin };
  await storedKeys.write(files.keys, keys);
  return keys;
}

/** Root's files are out of the stand-in's reach, so root mounts them before it enters the namespace. */
function sandboxCommand(supervisor: readonly string[]): string[] {
  const unshare = hostTool('unshare');
  const mountAll = ['/bin/sh', '-c', 'mount --all --fstab boot/fstab && exec "$@"', 'slipway-node'];
  const isolate = [unshare, '--mount', '--net', '--pid', '--uts', '--ipc', '--fork', '--kill-child'];
  const enter = ['/bin/sh', 'boot/enter.sh', ...supervisor];
  return isRoot()
    ? [unshare, '--mount', ...mountAll, ...inUserNamespace([...isolate, ...enter])]
    : inUserNamespace([...isolate, ...mountAll, ...enter]);
}

export async function prepareSupervisor(
  files: MachineFiles,
  settings: MachineSettings,
  signal: AbortSignal,
): Promise<PreparedSupervisor> {
  const hasNode = settings.nodes > 0;
  const owner = hasNode && isRoot() ? ROOTS_STAND_IN : undefined;
  const keys = await keysOf(files, settings.name);
  for (const folder of [files.sandbox, files.exchange, dirname(files.log)]) await makeOwnedFolder(folder, owner, 0o700);

  const boot = new BootFolder(files.boot, hasNode ? IN_NODE.boot : files.boot);
  const inputs = { settings, keys, boot };
  // A copy, so that a running cluster does not depend on the checkout or on the installed version.
  const supervisor = boot.add('local-supervisor.mjs', await readFile(bundlePath('local-supervisor.mjs')));
  const controlPlane = await planControlPlane(inputs, hasNode ? '/' : files.root);
  if (!hasNode) {
    await boot.write(owner, signal);
    return { plan: { ...controlPlane, exchange: files.exchange }, command: [process.execPath, supervisor] };
  }

  const runtime = exposeRuntime(boot);
  const node = await planNode(inputs, controlPlane.admin.server);
  await addSystemFiles(boot, nodeNameOf(settings.name));
  boot.add('fstab', await prepareRoot(files, boot, owner));
  await boot.write(owner, signal);
  return {
    plan: { ...controlPlane, exchange: IN_NODE.exchange, node: { ...node, outbound: false } },
    command: sandboxCommand([runtime, supervisor]),
  };
}
