import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { renderKubeconfig } from '../../shared/node/kube/kubeconfig.ts';
import { LOCAL_INFO } from '../../electron/engine/platforms/local/questions.ts';
import { createCa, issue } from '../../electron/engine/system/certificates.ts';

/** The state folder of a stopped local cluster, for tests that never start it. */
export async function recordCluster(home: string, name: string, answers: object = {}, fields: object = {}) {
  const folder = join(home, 'clusters', name);
  for (const part of ['runs', 'logs']) mkdirSync(join(folder, part), { recursive: true });
  const record = { answers: { ...LOCAL_INFO.defaults, name, ...answers }, createdAt: Date.now(), phase: 'created' };
  writeFileSync(join(folder, 'cluster.json'), JSON.stringify({ format: 1, ...record, submitted: false, ...fields }));
  const authority = await createCa(name);
  const access = { server: 'https://127.0.0.1:1', ca: authority.cert, ...(await issue(authority, { name: 'admin' })) };
  writeFileSync(join(folder, 'kubeconfig'), renderKubeconfig(name, access));
  return { folder, ...access };
}
