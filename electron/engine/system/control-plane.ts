// etcd and kube-apiserver as we always run them, for the system and for a local cluster alike.
import { join } from 'node:path';
import { LOOPBACK } from '../../../shared/node/process/ports.ts';
import { createCa, issue, type KeyPair } from './certificates.ts';
import type { Encryption } from './encryption.ts';

export const ADMIN_GROUP = 'system:masters';
export const LOOPBACK_HOSTS = [LOOPBACK, 'localhost'];

export interface ControlPlaneKeys extends Encryption {
  ca: KeyPair;
  signingKey: string;
}

/** File contents by name. */
export type Files = Record<string, string>;

export function pairFiles(name: string, { cert, key }: KeyPair): Files {
  return { [`${name}.crt`]: cert, [`${name}.key`]: key };
}

export function flags(values: Record<string, string | number | boolean>): string[] {
  return Object.entries(values).map(([name, value]) => `--${name}=${value}`);
}

/** Everything that `etcdArgs` and `apiServerArgs` expect in their `pki` folder. */
export async function controlPlaneFiles(keys: ControlPlaneKeys, apiHosts: readonly string[]): Promise<Files> {
  // etcd accepts any certificate from its CA, so that must not be the one that signs for users.
  const etcdCa = await createCa('slipway-etcd');
  const [etcd, etcdClient, apiServer] = await Promise.all([
    issue(etcdCa, { name: 'etcd', hosts: LOOPBACK_HOSTS, alsoClient: true }),
    issue(etcdCa, { name: 'kube-apiserver' }),
    issue(keys.ca, { name: 'kube-apiserver', hosts: apiHosts }),
  ]);
  const secretbox = { keys: [{ name: 'key1', secret: keys.encryptionKey }] };
  const encryption = {
    apiVersion: 'apiserver.config.k8s.io/v1',
    kind: 'EncryptionConfiguration',
    resources: [{ resources: [keys.allResources ? '*.*' : 'secrets'], providers: [{ secretbox }] }],
  };
  return {
    'ca.crt': keys.ca.cert,
    'etcd-ca.crt': etcdCa.cert,
    'service-account.key': keys.signingKey,
    'encryption.json': JSON.stringify(encryption),
    ...pairFiles('etcd', etcd),
    ...pairFiles('etcd-client', etcdClient),
    ...pairFiles('apiserver', apiServer),
  };
}

export interface EtcdSettings {
  pki: string;
  data: string;
  port: number;
  peerPort: number;
  healthPort: number;
  /** Serves etcd's API as JSON too, on the health port. */
  hasGateway?: boolean;
}

export function etcdArgs({ pki, data, port, peerPort, healthPort, hasGateway = false }: EtcdSettings): string[] {
  const mutualTls = (prefix: string): Record<string, string | boolean> => ({
    [`${prefix}cert-file`]: join(pki, 'etcd.crt'),
    [`${prefix}key-file`]: join(pki, 'etcd.key'),
    [`${prefix}trusted-ca-file`]: join(pki, 'etcd-ca.crt'),
    [`${prefix}client-cert-auth`]: true,
  });
  return flags({
    'data-dir': data,
    'listen-client-urls': `https://${LOOPBACK}:${port}`,
    // Sharing a port with HTTP would put every request through a much slower gRPC server.
    'listen-client-http-urls': `https://${LOOPBACK}:${healthPort}`,
    'enable-grpc-gateway': hasGateway,
    'advertise-client-urls': `https://${LOOPBACK}:${port}`,
    'listen-peer-urls': `https://${LOOPBACK}:${peerPort}`,
    ...mutualTls(''),
    ...mutualTls('peer-'),
    // A lone member has nobody to wait for before electing itself.
    'heartbeat-interval': 20,
    'election-timeout': 100,
    'log-level': 'warn',
  });
}

export interface ApiServerSettings {
  pki: string;
  port: number;
  etcdPort: number;
  serviceCidr: string;
  /** The address that pods reach it on. Without one it stays on loopback and needs no route. */
  nodeAddress?: string;
}

export function apiServerArgs({ pki, port, etcdPort, serviceCidr, nodeAddress }: ApiServerSettings): string[] {
  return flags({
    'secure-port': port,
    'bind-address': nodeAddress ? '0.0.0.0' : LOOPBACK,
    'advertise-address': nodeAddress ?? LOOPBACK,
    'endpoint-reconciler-type': nodeAddress ? 'lease' : 'none',
    'service-cluster-ip-range': serviceCidr,
    'tls-cert-file': join(pki, 'apiserver.crt'),
    'tls-private-key-file': join(pki, 'apiserver.key'),
    'client-ca-file': join(pki, 'ca.crt'),
    'anonymous-auth': false,
    'etcd-servers': `https://${LOOPBACK}:${etcdPort}`,
    'etcd-cafile': join(pki, 'etcd-ca.crt'),
    'etcd-certfile': join(pki, 'etcd-client.crt'),
    'etcd-keyfile': join(pki, 'etcd-client.key'),
    'encryption-provider-config': join(pki, 'encryption.json'),
    'service-account-issuer': 'https://kubernetes.default.svc.cluster.local',
    'service-account-key-file': join(pki, 'service-account.key'),
    'service-account-signing-key-file': join(pki, 'service-account.key'),
    'allow-privileged': true,
    profiling: false,
    // Otherwise one open watch holds its shutdown up for a minute.
    'shutdown-watch-termination-grace-period': '1s',
  });
}
