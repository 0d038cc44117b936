import { X509Certificate } from 'node:crypto';
import { afterEach, expect, test, vi } from 'vitest';
import { httpRequest, serverCertificate } from '../../../electron/platforms/cloud/http.ts';
import { freePort } from '../../../electron/process/ports.ts';
import { startRecordingProxy } from '../../support/recording-proxy.ts';

const signal = new AbortController().signal;
const login = { body: 'password', headers: { authorization: 'Basic c2VjcmV0' }, signal };

afterEach(() => void vi.unstubAllEnvs());

test('nothing is sent to a server whose certificate is not trusted or not the pinned one', async () => {
  await using server = await startRecordingProxy(() => ({ body: 'welcome' }));
  const { certificate, distrust } = await serverCertificate(new URL(server.origin), { signal });
  expect(distrust).toBeTruthy();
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
