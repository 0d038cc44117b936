import { stringify } from 'yaml';
import type { CertificateAccess } from './connection.ts';

export function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}

/** A kubeconfig whose cluster, user and context are all called `name`. */
export function renderKubeconfig(name: string, { server, ca, cert, key }: CertificateAccess): string {
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster: { server, 'certificate-authority-data': base64(ca) } }],
    users: [{ name, user: { 'client-certificate-data': base64(cert), 'client-key-data': base64(key) } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  };
  return toKubeYaml(config);
}

/** Kubernetes reads YAML 1.1, where a bare `no` or `0123` would stop being text. */
export function toKubeYaml(value: unknown): string {
  return stringify(value, { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false, indentSeq: false });
}
