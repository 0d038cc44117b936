// Who a kubeconfig's user is to the server.
import type { OutgoingHttpHeaders } from 'node:http';
import { resolve } from 'node:path';
import { readUserText } from '../../storage/user-files.ts';
import { base64 } from '../objects.ts';
import { runPlugin } from './exec-plugin.ts';
import { pemIn } from './pem.ts';
import { invalidKubeconfig, type Located } from './read.ts';
import type { UserEntry } from './schema.ts';

const TOKEN_FILE_KEPT_MS = 60_000;

export interface Credentials {
  cert?: string;
  key?: string;
  headers: OutgoingHttpHeaders;
  /** When to ask again. */
  expiresAt: number;
}

function impersonation(user: UserEntry): OutgoingHttpHeaders {
  const extra = Object.entries(user['as-user-extra'] ?? {}).map(([key, values]) => [
    `impersonate-extra-${encodeURIComponent(key)}`,
    values,
  ]);
  const all = [
    ['impersonate-user', user.as],
    ['impersonate-uid', user['as-uid']],
    ['impersonate-group', user['as-groups']],
    ...extra,
  ];
  return Object.fromEntries(all.filter(([, value]) => value?.length)) as OutgoingHttpHeaders;
}

async function tokenOf(user: Located<UserEntry>): Promise<string | undefined> {
  const provider = user['auth-provider'];
  if (user.tokenFile) return readUserText(resolve(user.folder, user.tokenFile), 'a token', 1024 * 1024);
  if (user.token || !provider) return user.token ?? undefined;
  if (provider.name === 'oidc' && provider.config?.['id-token']) return provider.config['id-token'];
  throw invalidKubeconfig(
    `The kubeconfig's auth-provider "${provider.name}" has no token that can be used.`,
    'For oidc, run any kubectl command to fetch one. The others have been replaced by exec plugins.',
  );
}

/** `cluster` is for a credential plugin, which runs only if the entry holds no credentials itself. */
export async function credentialsOf(user: Located<UserEntry>, cluster: object): Promise<Credentials> {
  let [cert, key, token] = await Promise.all([
    pemIn(user, 'client-certificate'),
    pemIn(user, 'client-key'),
    tokenOf(user),
  ]);
  let expiresAt = user.tokenFile ? Date.now() + TOKEN_FILE_KEPT_MS : Infinity;
  if (cert && !key) throw invalidKubeconfig('The kubeconfig has a client certificate without its key.');
  if (user.exec && !cert && !token && !user.username) {
    const given = await runPlugin({ ...user.exec, folder: user.folder }, cluster);
    [cert, key, token] = [given.clientCertificateData, given.clientKeyData, given.token].map(
      (value) => value || undefined,
    );
    expiresAt = Date.parse(given.expirationTimestamp ?? '') || Infinity;
  }
  const basic = user.username && `Basic ${base64(`${user.username}:${user.password ?? ''}`)}`;
  const authorization = token ? `Bearer ${token.trim()}` : basic;
  return { cert, key, expiresAt, headers: { ...impersonation(user), ...(authorization && { authorization }) } };
}
