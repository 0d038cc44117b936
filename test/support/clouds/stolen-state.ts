// What someone learns who has a copy of a cluster's state folder, and nothing else.
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { SECRET } from '../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../shared/node/kube/retry.ts';
import { System } from '../../../electron/engine/system/system.ts';
import { formsOf } from './canary.ts';

/** As our own file and the API server's configuration hold one. */
const ETCD_KEY = /"(?:encryptionKey|secret)": ?"([\w+/]{43}=)"/g;

async function secretsUnder(system: string, encryptionKey: string) {
  const copy = mkdtempSync(join(tmpdir(), 'slipway-stolen-'));
  try {
    cpSync(join(system, 'etcd'), join(copy, 'etcd'), { recursive: true });
    const quiet = { log: () => {}, health: () => {}, onFailure: () => {} };
    await using running = new System({ folder: copy, controllers: [], encryption: { encryptionKey }, ...quiet });
    const signal = AbortSignal.timeout(120_000);
    await running.run(signal);
    return JSON.stringify(await retryTransient(() => running.client.list(SECRET, undefined, signal), signal));
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

/** The files that hold `credential`, and `etcd` if a key in the folder opens a Secret that does. */
export async function leaksOf(folder: string, credential: string) {
  const forms = formsOf(credential);
  const holds = (content: string) => forms.some((form) => content.includes(form));
  const found: string[] = [];
  const keys = new Set<string>();
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    if (entry.isDirectory()) continue;
    const path = join(entry.parentPath, entry.name);
    const content = readFileSync(path, 'latin1');
    if (holds(content)) found.push(relative(folder, path));
    for (const [, key] of content.matchAll(ETCD_KEY)) keys.add(key);
  }
  const system = join(folder, 'system');
  for (const key of existsSync(join(system, 'etcd')) ? keys : [])
    if (holds(await secretsUnder(system, key))) found.push('etcd');
  return found;
}
