import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { Kube } from '../../../shared/node/kube/client.ts';
import { certificateConnection } from '../../../shared/node/kube/connection.ts';
import { renderKubeconfig } from '../../../shared/node/kube/kubeconfig.ts';
import { freePort } from '../../../shared/node/process/ports.ts';
import { answersOk } from '../../../shared/node/process/probe.ts';
import { type Launch, Service } from '../../../shared/node/process/service.ts';
import {
  createEncryptionKey,
  createSigningKey,
  issue,
  type KeyPair,
} from '../../../electron/engine/system/certificates.ts';
import {
  ADMIN_GROUP,
  apiServerArgs,
  controlPlaneFiles,
  etcdArgs,
} from '../../../electron/engine/system/control-plane.ts';

export interface GuestAddress {
  host: string;
  port: number;
  etcdPort: number;
}

/** What `kubeadm init` would leave running: a real etcd and API server, on the cluster's own authority. */
export async function startGuestServer(
  folder: string,
  { host, port, etcdPort }: GuestAddress,
  authority: KeyPair,
  stack: AsyncDisposableStack,
  signal: AbortSignal,
) {
  const pki = join(folder, 'pki');
  mkdirSync(pki, { recursive: true });
  const keys = { ca: authority, encryptionKey: createEncryptionKey(), signingKey: createSigningKey() };
  const files = await controlPlaneFiles(keys, [host]);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(pki, name), text);
  const admin = {
    server: `https://${host}:${port}`,
    ca: authority.cert,
    ...(await issue(authority, { name: 'guest', group: ADMIN_GROUP })),
  };
  writeFileSync(join(folder, 'kubeconfig'), renderKubeconfig('guest', admin));

  async function serve(name: string, launch: Launch) {
    const service = new Service({ name, prepare: () => launch, graceMs: 100 }, { log() {}, health() {} }, () => {});
    stack.defer(() => service.stop());
    await service.start(signal);
  }
  const [peerPort, healthPort] = [await freePort(), await freePort()];
  const etcdTls = { ca: files['etcd-ca.crt'], cert: files['etcd-client.crt'], key: files['etcd-client.key'] };
  await serve('etcd', {
    program: await componentFile('etcd', 'bin/etcd'),
    args: [...etcdArgs({ pki, data: join(folder, 'etcd'), port: etcdPort, peerPort, healthPort }), '--unsafe-no-fsync'],
    env: { GOGC: '300' },
    isHealthy: () => answersOk(`https://127.0.0.1:${healthPort}/health`, etcdTls),
  });
  await serve('kube-apiserver', {
    program: await componentFile('kubernetes', 'bin/kube-apiserver'),
    args: [
      ...apiServerArgs({ pki, port, etcdPort, serviceCidr: '10.96.0.0/16' }),
      `--bind-address=${host}`,
      '--authorization-mode=RBAC',
      '--disable-admission-plugins=ServiceAccount,TaintNodesByCondition',
    ],
    env: { GOGC: '300' },
    isHealthy: () => answersOk(`${admin.server}/readyz`, admin),
  });
  return new Kube(certificateConnection(admin));
}
