// The system's etcd and API server, as services.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { componentFile } from '../components/index.ts';
import { Kube } from '../../../shared/node/kube/client.ts';
import { type CertificateAccess, certificateConnection } from '../../../shared/node/kube/connection.ts';
import { base64 } from '../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../shared/node/kube/retry.ts';
import { baseEnvironment } from '../../../shared/node/process/environment.ts';
import { freePort, LOOPBACK } from '../../../shared/node/process/ports.ts';
import { answersOk } from '../../../shared/node/process/probe.ts';
import type { Launch, ServiceSpec } from '../../../shared/node/process/service.ts';
import { makePrivateFolder } from '../../../shared/node/storage/files.ts';
import { createCa, createSigningKey, issue, type KeyPair } from './certificates.ts';
import { ADMIN_GROUP, apiServerArgs, controlPlaneFiles, etcdArgs, LOOPBACK_HOSTS } from './control-plane.ts';
import { type Encryption, plainEncryption } from './encryption.ts';
import type { Etcd } from './preload-crds.ts';

const ETCD_GRACE_MS = 20_000;
/** It holds no state and its clients have stopped, yet it would linger a second over its own idle connections. */
const API_SERVER_GRACE_MS = 100;

export interface ServerSettings {
  /** Kept between runs. It holds etcd's data. */
  state: string;
  pki: string;
  /** By default, a key that is kept in `state`. */
  encryption?: Encryption;
}

export interface Servers {
  /** New at every start, and its key never touches the disk. */
  ca: KeyPair;
  etcd: ServiceSpec;
  apiServer: ServiceSpec;
  /** Valid once the API server has answered; until then its port may change. */
  admin: () => CertificateAccess;
  /** Straight from etcd, since the API server cannot delete what it cannot decrypt. */
  deleteSecrets: (signal: AbortSignal) => Promise<void>;
  /** Absent when every resource is encrypted, since the API server would then refuse a plain value. */
  plainEtcd?: Etcd;
}

export async function prepareServers(
  { state, pki, encryption: given }: ServerSettings,
  moreArgs: readonly string[],
  signal: AbortSignal,
): Promise<Servers> {
  await Promise.all([makePrivateFolder(state), makePrivateFolder(pki)]);
  // On its own, so that no write is still under way if the rest fails and the folder is removed.
  const encryption = given ?? (await plainEncryption(state));
  const [etcdProgram, apiServerProgram, ca] = await Promise.all([
    componentFile('etcd', 'bin/etcd', signal),
    componentFile('kubernetes', 'bin/kube-apiserver', signal),
    createCa('slipway-system'),
  ]);
  const files = await controlPlaneFiles({ ca, ...encryption, signingKey: createSigningKey() }, LOOPBACK_HOSTS);
  await Promise.all(Object.entries(files).map(([name, text]) => writeFile(join(pki, name), text, { mode: 0o600 })));
  const adminTls = { ca: ca.cert, ...(await issue(ca, { name: 'slipway', group: ADMIN_GROUP })) };
  const { 'etcd-ca.crt': etcdCa = '', 'etcd-client.crt': cert = '', 'etcd-client.key': key = '' } = files;
  const etcdTls = { ca: etcdCa, cert, key };
  let etcdHttp = '';
  const etcdConnection = certificateConnection({ server: etcdHttp, ...etcdTls });
  /** etcd's API as JSON, whose port changes when etcd restarts. */
  const gateway = (): Kube => new Kube({ ...etcdConnection, server: etcdHttp });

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
    etcdHttp = `https://${LOOPBACK}:${healthPort}`;
    return {
      program: etcdProgram,
      args: etcdArgs({ pki, data: join(state, 'etcd'), port: etcd.port, peerPort, healthPort, hasGateway: true }),
      env: { ...baseEnvironment(), GOGC: '300' },
      isHealthy: () => probe(etcd, `${etcdHttp}/health`, etcdTls),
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

  function callEtcd<Reply>(method: string, body: object, until: AbortSignal): Promise<Reply> {
    return retryTransient(
      () => gateway().request<Reply>(`/v3/kv/${method}`, { method: 'POST', body, signal: until }),
      until,
    );
  }

  async function deleteSecrets(until: AbortSignal): Promise<void> {
    // "0" is the byte after "/", so this is the range of the prefix.
    await callEtcd(
      'deleterange',
      { key: base64('/registry/secrets/'), range_end: base64('/registry/secrets0') },
      until,
    );
  }

  const plainEtcd: Etcd = {
    async get(key, until) {
      type Reply = { kvs?: { value: string; mod_revision: string }[] };
      const [found] = (await callEtcd<Reply>('range', { key: base64(key) }, until)).kvs ?? [];
      return found && { value: Buffer.from(found.value, 'base64').toString(), revision: found.mod_revision };
    },
    async put(name, value, revision, until) {
      const key = base64(name);
      const compare = [{ key, target: 'MOD', mod_revision: revision }];
      const success = [{ request_put: { key, value: base64(value) } }];
      return (await callEtcd<{ succeeded?: boolean }>('txn', { compare, success }, until)).succeeded === true;
    },
  };

  return {
    ca,
    admin,
    deleteSecrets,
    plainEtcd: encryption.allResources ? undefined : plainEtcd,
    etcd: { name: 'etcd', prepare: launchEtcd, graceMs: ETCD_GRACE_MS },
    apiServer: { name: 'kube-apiserver', prepare: launchApiServer, graceMs: API_SERVER_GRACE_MS },
  };
}
