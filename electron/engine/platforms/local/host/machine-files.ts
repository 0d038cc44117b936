// What one local cluster keeps on disk.
import { join } from 'node:path';
import * as z from 'zod/mini';
import { ProcessIdentity } from '../../../../../shared/node/process/identity.ts';
import { StoredFormat } from '../../../../../shared/node/storage/stored.ts';
import { exchangeFiles } from '../supervisor-plan.ts';

export interface MachineFiles extends ReturnType<typeof exchangeFiles> {
  folder: string;
  settings: string;
  keys: string;
  process: string;
  /** What the sandbox printed before the supervisor could keep a log. */
  bootLog: string;
  /** All that the cluster's programs can see: `root`, `boot` and `exchange`. */
  sandbox: string;
  root: string;
  boot: string;
  exchange: string;
}

export function machineFiles(folder: string): MachineFiles {
  const sandbox = join(folder, 'sandbox');
  const exchange = join(sandbox, 'exchange');
  return {
    folder,
    settings: join(folder, 'machine.json'),
    keys: join(folder, 'keys.json'),
    process: join(folder, 'process.json'),
    bootLog: join(folder, 'boot.log'),
    sandbox,
    root: join(sandbox, 'root'),
    boot: join(sandbox, 'boot'),
    exchange,
    ...exchangeFiles(exchange),
  };
}

const MachineSettings = z.object({
  name: z.string(),
  nodes: z.int(),
  podCidr: z.string(),
  serviceCidr: z.string(),
  /** The user's choice, or else set by the first launch. It never changes, so kubeconfigs stay valid. */
  port: z.optional(z.int()),
});
export type MachineSettings = z.infer<typeof MachineSettings>;
export const storedSettings = new StoredFormat(1, MachineSettings);

const KeyPair = z.object({ cert: z.string(), key: z.string() });
/** `authority` is the cluster's CA. */
const MachineKeys = z.object({ authority: KeyPair, admin: KeyPair, signingKey: z.string(), encryptionKey: z.string() });
export type MachineKeys = z.infer<typeof MachineKeys>;
export const storedKeys = new StoredFormat(1, MachineKeys);

/** The leader of the sandbox's process group. */
export const storedProcess = new StoredFormat(1, ProcessIdentity);
