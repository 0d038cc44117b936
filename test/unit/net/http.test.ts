import { randomBytes, X509Certificate } from 'node:crypto';
import dns from 'node:dns';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { sha256 } from '../../../electron/engine/components/hash.ts';
import { download } from '../../../electron/engine/components/install/download.ts';
import { searchCharms } from '../../../electron/engine/models/charmhub/index.ts';
import { Registry } from '../../../electron/engine/models/images/registry.ts';
import { requestText } from '../../../shared/node/http/http.ts';
import { getJson } from '../../../electron/engine/platforms/cloud/token-api.ts';
import { httpRequest, serverCertificate } from '../../../electron/engine/platforms/cloud/http.ts';
import { freePort, listenOnLoopback, portOf } from '../../../shared/node/process/ports.ts';
import { startRecordingProxy } from '../../support/recording-proxy.ts';
import { startHttpProxy, startSocksProxy } from '../../support/relays.ts';
import { quietJob, temporaryFolder } from '../components/fixtures.ts';

const signal = new AbortController().signal;
const login = { body: 'password', headers: { authorization: 'Basic c2VjcmV0' }, signal };

afterEach(() => void vi.unstubAllEnvs());

test('nothing is sent to a server whose certificate is not trusted or not the pinned one', async () => {
  await using server = await startRecordingProxy(() => ({ body: 'welcome' }));
  const { certificate, verifyError } = await serverCertificate(new URL(server.origin), { signal });
  expect(verifyError).toBeTruthy();
  const another = new X509Certificate(server.ca).fingerprint256;
  for (const trust of [{}, { thumbprint: another }, { thumbprint: another, ca: server.ca, insecure: true }])
    await expect(httpRequest(server.origin, { ...login, ...trust })).rejects.toMatchObject({
      code: 'certificate-untrusted',
    });
  expect(server.requests).toEqual([]);

  const { fingerprint, fingerprint256 } = certificate;
  for (const trust of [
    { ca: server.ca },
    { thumbprint: fingerprint256 },
    { thumbprint: fingerprint.toLowerCase() },
    { insecure: true },
  ])
    expect(await httpRequest(server.origin, { ...login, ...trust })).toMatchObject({ status: 200, text: 'welcome' });
  expect(server.requests[0]).toMatchObject({ method: 'POST', body: 'password', headers: { 'content-length': '8' } });
});

test('behind a proxy the certificate is checked just the same', async () => {
  await using proxy = await startRecordingProxy(() => ({ body: 'welcome' }));
  const { SSL_CERT_FILE, ...proxies } = proxy.env;
  for (const [name, value] of Object.entries(proxies)) vi.stubEnv(name, value);
  await expect(httpRequest('https://cloud.test/', login)).rejects.toMatchObject({ code: 'certificate-untrusted' });
  expect([proxy.tunnels, proxy.requests]).toEqual([['cloud.test:443'], []]);
  vi.stubEnv('SSL_CERT_FILE', SSL_CERT_FILE);
  expect((await httpRequest('https://cloud.test/', login)).text).toBe('welcome');
});

test('a redirect is not followed, and an oversized answer is refused', async () => {
  await using server = await startRecordingProxy(({ url }) =>
    url.pathname === '/moved'
      ? { status: 307, headers: { location: '/large' } }
      : { body: 'x'.repeat(17 * 1024 * 1024) },
  );
  const request = { ca: server.ca, signal };
  expect((await httpRequest(`${server.origin}/moved`, request)).status).toBe(307);
  await expect(httpRequest(`${server.origin}/large`, request)).rejects.toMatchObject({ code: 'answer-too-large' });
});

test('a server that is not there is named with the cause, and a cancelled call keeps its reason', async () => {
  const address = `https://127.0.0.1:${await freePort()}`;
  await expect(httpRequest(address, { signal })).rejects.toThrow(
    /Cannot reach 127\.0\.0\.1:\d+: it refused the connection/,
  );
  const reason = new Error('cancelled');
  await expect(httpRequest(address, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
});

const unreachable = { code: 'unreachable', remedy: '' };
const ANSWER = JSON.stringify({ results: [] });

async function serve(listener: (...call: Parameters<RequestListener>) => unknown) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${portOf(server)}`;
}

function useEnvironment(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

const CLIENTS = Object.entries<(host: string) => Promise<unknown>>({
  'a cloud': (host) =>
    getJson(`https://${host}/`, 'token', z.object({}), { what: 'it', remedy: 'Get a role.', signal }),
  'a registry': (host) => new Registry(`${host}/team`, undefined, signal).send('POST', 'blobs/uploads/', [200]),
  'the store': (host) => (vi.stubEnv('SLIPWAY_CHARMHUB_URL', `https://${host}`), searchCharms('a', signal)),
  'a download': (host) =>
    download({ url: `https://${host}/a`, sha256: sha256(ANSWER) }, join(temporaryFolder(), 'a'), quietJob),
});

test.each(CLIENTS)('%s is reached directly when a range or a domain exempts it', async (_, call) => {
  await using proxy = await startRecordingProxy(() => ({ body: ANSWER }));
  // Names and addresses that count as remote, and that lead only to a closed port here.
  const port = await freePort();
  const lookup = vi
    .spyOn(dns, 'lookup')
    .mockImplementation(((_name: string, _options: object, done: Function) =>
      done(null, [{ address: '127.0.0.1', family: 4 }])) as any);
  onTestFinished(() => lookup.mockRestore());
  for (const [host, NO_PROXY] of [
    [`0.0.0.0:${port}`, '0.0.0.0/8'],
    [`a.corp.test:${port}`, 'corp.test'],
  ] as const) {
    useEnvironment(proxy.env);
    await call(host);
    useEnvironment({ NO_PROXY });
    await expect(call(host)).rejects.toThrow(`Cannot reach ${host}: it refused the connection.`);
    expect(proxy.tunnels.splice(0)).toEqual([host]);
  }
});

test.each(CLIENTS)('%s that answers 429 is asked again, and is never said to refuse', async (_, call) => {
  const waits = ['0', 'soon'];
  await using proxy = await startRecordingProxy(() =>
    waits.length > 0 ? { status: 429, headers: { 'retry-after': waits.shift()! } } : { body: ANSWER },
  );
  useEnvironment(proxy.env);
  await call('busy.test');
  expect(proxy.requests).toHaveLength(3);

  waits.push('3600');
  await expect(call('busy.test')).rejects.toMatchObject({
    message: expect.stringContaining('busy.test is getting too many requests'),
    remedy: 'Wait 60 minutes or more, then try again.',
  });
  expect(proxy.requests).toHaveLength(4);
});

test('Retry-After is waited for, in seconds or as a date, and the body is sent whole each time', async () => {
  const body = randomBytes(300_000);
  const arrivals: { at: number; hash: string }[] = [];
  let date = new Date();
  const origin = await serve(async (request, response) => {
    arrivals.push({ at: Date.now(), hash: sha256(await buffer(request)) });
    if (arrivals.length === 2) date = new Date(new Date(Date.now() + 2000).toUTCString());
    const [status, wait] = [[429, '1'] as const, [503, date.toUTCString()] as const][arrivals.length - 1] ?? [200, ''];
    response.writeHead(status, { 'retry-after': wait }).end();
  });
  expect((await httpRequest(origin, { method: 'PUT', body, signal })).status).toBe(200);
  expect(arrivals.map(({ hash }) => hash)).toEqual(Array.from({ length: 3 }, () => sha256(body)));
  expect(arrivals[1]!.at - arrivals[0]!.at).toBeGreaterThan(990);
  expect(arrivals[2]!.at).toBeGreaterThan(date.getTime() - 10);
});

test('a 429 that lasts ends after five tries, and the wait can be cancelled', async () => {
  let tries = 0;
  const cancel = new AbortController();
  const origin = await serve(({ url }, response) => {
    tries++;
    response.writeHead(429, url === '/long' ? { 'retry-after': '59' } : {}).end();
    if (url === '/long') setTimeout(() => cancel.abort(new Error('cancelled')), 100);
  });
  await expect(httpRequest(origin, { signal })).rejects.toMatchObject({ code: 'rate-limited' });
  expect(tries).toBe(5);
  await expect(httpRequest(`${origin}/long`, { signal: cancel.signal })).rejects.toThrow('cancelled');
});

test('a redirect keeps credentials within their origin, and never leaves TLS', async () => {
  await using other = await startRecordingProxy(({ url }) =>
    url.pathname === '/plain' ? { status: 302, headers: { location: 'http://127.0.0.1:1/' } } : { body: 'there' },
  );
  await using first = await startRecordingProxy(({ url }) => ({
    status: 307,
    headers: { location: url.pathname === '/' ? '/next' : other.origin },
  }));
  const secrets = { authorization: 'Bearer a', cookie: 'b', 'x-auth-token': 'c' };
  const request = { ca: first.ca + '\n' + other.ca, followsRedirects: true, unreachable, signal };
  const { text } = await requestText(new URL(first.origin), { ...request, headers: { ...secrets, accept: 'x/y' } });
  expect(text).toBe('there');
  await requestText(new URL(first.origin.replace('//', '//ann:p%40ss@')), request);
  const withLogin = { headers: { authorization: `Basic ${btoa('ann:p@ss')}` } };
  expect(first.requests).toMatchObject([{ headers: secrets }, { headers: secrets }, withLogin, withLogin]);
  expect(other.requests.map(({ headers }) => Object.keys(headers).toSorted())).toEqual([
    ['accept', 'connection', 'host', 'user-agent'],
    ['connection', 'host', 'user-agent'],
  ]);

  const waived = requestText(new URL(first.origin), { ...request, ca: undefined, insecure: true });
  await expect(waived).rejects.toMatchObject({ code: 'certificate-untrusted' });
  await expect(requestText(new URL('/plain', other.origin), request)).rejects.toThrow('not an https:// address');
});

test('a certificate for another name is not trusted, and a SOCKS proxy changes nothing in that', async () => {
  await using server = await startRecordingProxy(() => ({ body: 'welcome' }));
  using socks = await startSocksProxy(server.origin);
  useEnvironment({ ...server.env, HTTPS_PROXY: `socks5://${socks.address}` });
  await expect(httpRequest('https://cloud.test:8443/', login)).rejects.toThrow('ERR_TLS_CERT_ALTNAME_INVALID');
  expect([socks.askedPorts, server.requests]).toEqual([[8443], []]);
  const { certificate } = await serverCertificate(new URL('https://cloud.test/'), { signal });
  const pinned = await httpRequest('https://cloud.test/', { ...login, thumbprint: certificate.fingerprint256 });
  expect(pinned.text).toBe('welcome');
});

test("a proxy's refusal and a proxy's bad address are named, without its password", async () => {
  using proxy = await startHttpProxy('https://127.0.0.1:1');
  useEnvironment({ HTTPS_PROXY: `ann:wrong@${proxy.address}`, NO_PROXY: '', no_proxy: '' });
  await expect(httpRequest('https://cloud.test/', login)).rejects.toThrow(
    'Cannot reach cloud.test by your proxy: the proxy answered HTTP 407.',
  );
  useEnvironment({ HTTPS_PROXY: `ftp://ann:wrong@${proxy.address}` });
  await expect(httpRequest('https://cloud.test/', login)).rejects.toMatchObject({
    code: 'invalid-proxy',
    message: expect.not.stringContaining('wrong'),
  });
});

test('plain HTTP goes to the proxy without a tunnel, and a download arrives byte for byte', async () => {
  const bytes = randomBytes(3_000_000);
  const asked: unknown[] = [];
  const proxy = await serve(({ url }, response) => void (asked.push(url), response.end(bytes)));
  useEnvironment({ HTTP_PROXY: proxy, NO_PROXY: '', no_proxy: '', SLIPWAY_DOWNLOAD_MIRROR: 'http://mirror.test' });
  const path = join(temporaryFolder(), 'a');
  await download({ url: 'https://upstream.test/a', sha256: sha256(bytes) }, path, quietJob);
  expect([asked, readFileSync(path).equals(bytes)]).toEqual([['http://mirror.test/upstream.test/a'], true]);
});

test('a cancelled call hangs up on a proxy that says nothing', async () => {
  const proxy = await listenOnLoopback(0);
  onTestFinished(() => void proxy.close());
  useEnvironment({ HTTPS_PROXY: `127.0.0.1:${portOf(proxy)}`, NO_PROXY: '', no_proxy: '' });
  const cancel = new AbortController();
  const call = httpRequest('https://cloud.test/', { signal: cancel.signal });
  const [socket] = await once(proxy, 'connection');
  cancel.abort(new Error('cancelled'));
  await Promise.all([expect(call).rejects.toThrow('cancelled'), once(socket.resume(), 'close')]);
});
