// What hook commands tell a charm about the cluster.
import { readFile } from 'node:fs/promises';
import { reference, type Service, SERVICE } from '../../shared/node/kube/objects.ts';
import { retryTransient } from '../../shared/node/kube/retry.ts';
import type { Home } from '../store/home.ts';

const ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

export async function serviceAddress(
  { kube, namespace, application }: Home,
  signal: AbortSignal,
): Promise<string | undefined> {
  const service = await retryTransient(
    () => kube.find<Service>(reference(SERVICE, application, namespace), signal),
    signal,
  );
  const address = service?.spec.clusterIP;
  return address && address !== 'None' ? address : undefined;
}

/** The operator's own service account, which trust gives the whole cluster. */
export async function cloudCredential({ kube }: Home): Promise<object> {
  const [token, authority] = await Promise.all(
    ['token', 'ca.crt'].map((name) => readFile(`${ACCOUNT}/${name}`, 'utf8')),
  );
  return {
    type: 'kubernetes',
    name: 'kubernetes',
    endpoint: kube.server,
    credential: { 'auth-type': 'oauth2', attrs: { Token: token?.trim() } },
    cacertificates: [authority],
  };
}
