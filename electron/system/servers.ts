// The system's etcd and API server, as services.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { SlipwayError } from '../../shared/errors.ts';
import { componentFile } from '../components/index.ts';
import type { CertificateAccess } from '../kube/connection.ts';
import { baseEnvironment } from '../process/environment.ts';
import { freePort, LOOPBACK } from '../process/ports.ts';
import { answersOk } from '../process/probe.ts';
import type { Launch, ServiceSpec } from '../process/service.ts';
import { makePrivateFolder, namesIn } from '../storage/files.ts';
import { StoredFormat } from '../storage/stored.ts';
import { createAuthority, createEncryptionKey, createSigningKey, issue, type KeyPair } from './certificates.ts';
import { ADMIN_GROUP, apiServerArgs, controlPlaneFiles, etcdArgs, LOOPBACK_HOSTS } from './control-plane.ts';

const ETCD_GRACE_MS = 20_000;
/** It holds no state and its clients have stopped, yet it would linger a second over its own idle connections. */
const API_SERVER_GRACE_MS = 100;

const storedKey = new StoredFormat(1, z.object({ encryptionKey: z.string() }));

export interface ServerFolders {
  /** Kept between runs: etcd's data and the key that its Secrets are encrypted with. */
  state: string;
  pki: string;
}

export interface Servers {
  /** New at every start, and its key never touches the disk. */
  authority: KeyPair;
  etcd: ServiceSpec;
  apiServer: ServiceSpec;
  /** Valid once the API server has answered; until then its port may change. */
  admin: () => CertificateAccess;
}

async function encryptionKeyIn(state: string): Promise<string> {
  const path = join(state, 'encryption.json');
  const stored = await storedKey.read(path);
  if (stored) return stored.encryptionKey;
  if ((await namesIn(join(state, 'etcd'))).length > 0) {
    throw new SlipwayError('state-damaged', `${path} is missing, so the stored Secrets cannot be read.`, {
      remedy: 'Restore the file from a backup, or remove the cluster with `slipway cluster delete NAME --force`.',
    });
  }
  const encryptionKey = createEncryptionKey();
  await storedKey.write(path, { encryptionKey });
  return encryptionKey;
}

export async function prepareServers(
  { state, pki }: ServerFolders,
  moreArgs: readonly string[],
  signal: AbortSignal,
): Promise<Servers> {
  await Promise.all([makePrivateFolder(state), makePrivateFolder(pki)]);
  // On its own, so that no write is still under way if the rest fails and the folder is removed.
  const encryptionKey = await encryptionKeyIn(state);
  const [etcdProgram, apiServerProgram, authority] = await Promise.all([
    componentFile('etcd', 'bin/etcd', signal),
    componentFile('kubernetes', 'bin/kube-apiserver', signal),
    createAuthority('slipway-system'),
  ]);
  const files = await controlPlaneFiles({ authority, encryptionKey, signingKey: createSigningKey() }, LOOPBACK_HOSTS);
  await Promise.all(Object.entries(files).map(([name, text]) => writeFile(join(pki, name), text, { mode: 0o600 })));
  const adminTls = { ca: authority.cert, ...(await issue(authority, { name: 'slipway', group: ADMIN_GROUP })) };
  const etcdTls = { ca: files['etcd-ca.crt'] ?? '', cert: files['etcd-client.crt'], key: files['etcd-client.key'] };

  // Each takes a new port at every start until it has answered once; after that, others know its address.
  const etcd = { port: 0, answered: false };
  const api = { port: 0, answered: false };
  const admin = (): CertificateAccess => ({ server: `https://${LOOPBACK}:${api.port}`, ...adminTls });
  const probe = async (server: typeof api, url: string, tls: typeof etcdTls): Promise<boolean> => {
    const ok = await answersOk(url, tls);
    server.answered ||= ok;
    return ok;
  };

  async function launchEtcd(): Promise<Launch> {
    const [port, peerPort, healthPort] = await Promise.all([freePort(), freePort(), freePort()]);
    if (!etcd.answered) etcd.port = port;
    return {
      program: etcdProgram,
      args: etcdArgs({ pki, data: join(state, 'etcd'), port: etcd.port, peerPort, healthPort }),
      env: { ...baseEnvironment(), GOGC: '300' },
      isHealthy: () => probe(etcd, `https://${LOOPBACK}:${healthPort}/health`, etcdTls),
    };
  }

  async function launchApiServer(): Promise<Launch> {
    if (!api.answered) api.port = await freePort();
    const settings = { pki, port: api.port, etcdPort: etcd.port, serviceCidr: '10.0.0.0/24' };
    return {
      program: apiServerProgram,
      args: [
        ...apiServerArgs(settings),
        '--disable-admission-plugins=ServiceAccount',
        '--enable-priority-and-fairness=false',
        // A cold cache refuses the first list of each kind, which costs a controller a second each time.
        '--watch-cache=false',
        ...moreArgs,
      ],
      // Its HTTP/2 connection to a webhook would hold that controller's shutdown up for a second.
      env: { ...baseEnvironment(), GOGC: '300', DISABLE_HTTP2: '1' },
      // It answers over a second before it calls itself ready, which is time to install CRDs in.
      isHealthy: () => probe(api, `${admin().server}/livez/ping`, adminTls),
    };
  }

  return {
    authority,
    admin,
    etcd: { name: 'etcd', prepare: launchEtcd, graceMs: ETCD_GRACE_MS },
    apiServer: { name: 'kube-apiserver', prepare: launchApiServer, graceMs: API_SERVER_GRACE_MS },
  };
}
