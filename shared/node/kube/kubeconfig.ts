import { toKubeYaml } from '../yaml/write.ts';
import type { CertificateAccess } from './connection.ts';
import { base64 } from './objects.ts';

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
