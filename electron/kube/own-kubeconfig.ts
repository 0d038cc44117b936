import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { Kube } from './client.ts';
import { certificateConnection } from './connection.ts';

interface OwnKubeconfig {
  clusters: [{ cluster: Record<'server' | 'certificate-authority-data', string> }];
  users: [{ user: Record<'client-certificate-data' | 'client-key-data', string> }];
}

/** For a file from `renderKubeconfig` only. The general loader takes a third of a second to import. */
export async function connectWithOwnKubeconfig(path: string): Promise<Kube> {
  const { clusters, users } = parse(await readFile(path, 'utf8')) as OwnKubeconfig;
  const [{ cluster }] = clusters;
  const [{ user }] = users;
  const pem = (data: string): string => Buffer.from(data, 'base64').toString();
  return new Kube(
    certificateConnection({
      server: cluster.server,
      ca: pem(cluster['certificate-authority-data']),
      cert: pem(user['client-certificate-data']),
      key: pem(user['client-key-data']),
    }),
  );
}
