// Puts settings into effect. The proxy and the trust store go into this process's own environment, which is where
// every client, controller and node already looks.
import { join } from 'node:path';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import type { SettingValues } from '../../../shared/common/settings.ts';
import type { Environment } from '../../../shared/node/process/environment.ts';
import { readIfPresent, writePrivateFile } from '../../../shared/node/storage/files.ts';
import { homeFolder } from '../paths/folders.ts';
import { readCaCertificates } from './ca-certificates.ts';
import { setCurrentSettings } from './current.ts';
import { exemptionsIn, proxyUrl } from './problems.ts';
import type { Settings } from './store.ts';

const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '::1'];

/** Takes back the settings that were last applied. */
let applied = new DisposableStack();

function overrideEnvironment(variables: Environment, undo: DisposableStack): void {
  for (const [name, value] of Object.entries(variables)) {
    const before = process.env[name];
    process.env[name] = value;
    undo.defer(() => (before === undefined ? void delete process.env[name] : void (process.env[name] = before)));
  }
}

function applyProxy({ proxy = '', 'no-proxy': bypassed = '' }: SettingValues, undo: DisposableStack): void {
  if (!proxy && !bypassed) return;
  const inherited = process.env.NO_PROXY || process.env.no_proxy || '';
  const exemptions = new Set([...exemptionsIn(`${bypassed},${inherited}`), ...LOOPBACK_HOSTS]);
  const noProxy = exemptions.has('*') ? '*' : [...exemptions].join(',');
  overrideEnvironment({ NO_PROXY: noProxy, no_proxy: noProxy }, undo);
  const address = proxyUrl(proxy)?.href.replace(/\/$/, '');
  if (!address) return;
  overrideEnvironment({ HTTPS_PROXY: address, https_proxy: address, HTTP_PROXY: address, http_proxy: address }, undo);
}

/** Node reads these once, so the first call must come before SSL_CERT_FILE is ours. */
let usual: { defaults: string[]; all: string[] } | undefined;

/** SSL_CERT_FILE replaces a program's trust, so the file holds the usual CAs too. */
async function writeTrustStore(extra: string[]): Promise<{ path: string; all: string[]; defaults: string[] }> {
  const defaults = getCACertificates('default');
  usual ??= { defaults, all: [...defaults, ...getCACertificates('system')] };
  const all = [...new Set([...usual.all, ...extra].map((pem) => pem.trim()))];
  const path = join(homeFolder(), 'trusted-authorities.pem');
  const text = `${all.join('\n')}\n`;
  if ((await readIfPresent(path)) !== text) await writePrivateFile(path, text);
  return { path, all, defaults: usual.defaults };
}

let extraCaCertsTrusted: Promise<void> | undefined;

/** A package's launcher passes NODE_EXTRA_CA_CERTS on under this name. As in Node, a bad file is ignored. */
async function trustExtraCaCerts(): Promise<void> {
  const file = process.env.SLIPWAY_EXTRA_CA_CERTS;
  const named = file ? await readCaCertificates(file).catch(() => []) : [];
  if (named.length > 0) setDefaultCACertificates([...getCACertificates('default'), ...named]);
}

export async function applySettings({ values, authorities }: Settings): Promise<void> {
  await (extraCaCertsTrusted ??= trustExtraCaCerts());
  const trust = authorities.length > 0 ? await writeTrustStore(authorities) : undefined;
  // Nothing is awaited from here on, so no request finds the old settings gone and the new ones not yet there.
  applied.dispose();
  applied = new DisposableStack();
  setCurrentSettings(values);
  applyProxy(values, applied);
  if (values['charmhub-url']) overrideEnvironment({ SLIPWAY_CHARMHUB_URL: values['charmhub-url'] }, applied);
  if (!trust) return;
  overrideEnvironment({ SSL_CERT_FILE: trust.path }, applied);
  setDefaultCACertificates(trust.all);
  applied.defer(() => setDefaultCACertificates(trust.defaults));
}
