import { X509Certificate } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { sha256 } from '../../../electron/engine/components/hash.ts';
import { download } from '../../../electron/engine/components/install/download.ts';
import { proxyFromEnvironment } from '../../../shared/node/http/proxy.ts';
import { Registry } from '../../../electron/engine/models/images/registry.ts';
import { httpRequest } from '../../../electron/engine/platforms/cloud/http.ts';
import { baseEnvironment, proxyEnvironment } from '../../../shared/node/process/environment.ts';
import { applySettings } from '../../../electron/engine/settings/apply.ts';
import { readCaCertificates } from '../../../electron/engine/settings/ca-certificates.ts';
import { timeLimitMs } from '../../../electron/engine/settings/current.ts';
import {
  changeSettings,
  NO_SETTINGS,
  readSettings,
  resetSettings,
  viewOf,
} from '../../../electron/engine/settings/store.ts';
import { createCa } from '../../../electron/engine/system/certificates.ts';
import { startRecordingProxy } from '../../support/recording-proxy.ts';
import { useOwnHome } from './home.ts';

const signal = new AbortController().signal;
const file = useOwnHome();

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => applySettings(NO_SETTINGS));

test('a change is whole or not at all, and names each wrong value', async () => {
  await changeSettings({ timeout: ' 15m ', theme: 'dark' });
  const wrong = {
    theme: 'pink',
    timeout: 'soon',
    proxy: 'socks5://me:hunter2@proxy.test',
    'no-proxy': 'a.test, http://b.test',
    'image-repository': 'https://Registry.test/team:1',
    'charmhub-url': 'charms.test',
  };
  const error = await changeSettings({ ...wrong, 'cloud-timeout': '2h' }).catch((thrown) => thrown);
  expect(error.problems.map(({ field }: any) => field)).toEqual(Object.keys(wrong));
  expect(error.message).not.toContain('hunter2');
  expect((await changeSettings({ theme: '' })).values).toEqual({ timeout: '15m' });
  await applySettings(await readSettings());
  expect([timeLimitMs(), timeLimitMs('cloud-timeout')]).toEqual([900_000, 3_600_000]);
});

test("a proxy's password is in an owner-only file, and is never shown or saved masked", async () => {
  const { proxy } = viewOf(await changeSettings({ proxy: 'me:hunter2@proxy.test:3128' })).values;
  expect(proxy).toBe('http://me:********@proxy.test:3128');
  expect(statSync(file('state/settings.json')).mode & 0o777).toBe(0o600);
  await expect(changeSettings({ proxy })).rejects.toThrow(/password again/);
});

test('a proxy whose password has a bare % is refused, where it would break every later command', async () => {
  for (const password of ['100%sure', 'caf%e9'])
    await expect(changeSettings({ proxy: `me:${password}@127.0.0.1:1` })).rejects.toThrow(/percent-encoded/);
  await applySettings(await changeSettings({ proxy: 'me:100%25sure@127.0.0.1:1' }));
  expect(proxyEnvironment().HTTPS_PROXY).toBe('http://me:100%25sure@127.0.0.1:1');
});

test('the proxy and the authority reach every client and child, and go again', async () => {
  await using proxy = await startRecordingProxy(() => ({ body: 'welcome' }));
  const before = { ...process.env };
  await expect(httpRequest(proxy.origin, { signal })).rejects.toMatchObject({ code: 'certificate-untrusted' });

  const copy = file('ca.pem', proxy.ca);
  await changeSettings({ proxy: proxy.url, 'no-proxy': '.corp.test 10.0.0.0/8', 'extra-ca': copy });
  rmSync(copy);
  await applySettings(await readSettings());
  await httpRequest('https://cloud.test/', { signal });
  await new Registry('registry.test/team', undefined, signal).send('GET', 'tags/list', [200]);
  await download({ url: 'https://downloads.test/a', sha256: sha256('welcome') }, file('a'), { signal, report() {} });
  await httpRequest(proxy.origin, { signal });
  expect(proxy.tunnels).toEqual(['cloud.test:443', 'registry.test:443', 'downloads.test:443']);
  for (const host of ['api.corp.test', '10.1.2.3'])
    expect(proxyFromEnvironment(new URL(`https://${host}`))).toBeUndefined();
  expect(proxyEnvironment()).toMatchObject({ HTTPS_PROXY: proxy.url, NO_PROXY: expect.stringContaining('.corp.test') });
  const trusted = readFileSync(baseEnvironment().SSL_CERT_FILE!, 'utf8');
  expect(trusted).toContain(new X509Certificate(proxy.ca).toString());
  expect(trusted.match(/BEGIN CERTIFICATE/g)!.length).toBeGreaterThan(50);

  await applySettings(NO_SETTINGS);
  expect({ ...process.env }).toEqual(before);
  await expect(httpRequest(proxy.origin, { signal })).rejects.toMatchObject({ code: 'certificate-untrusted' });
});

test('certificates are read as people save them, and a key is left behind', async () => {
  const { cert, key } = await createCa('Corp');
  const pem = new X509Certificate(cert).toString();
  const forms = [
    new X509Certificate(cert).raw,
    Buffer.from(`\uFEFF${cert.replaceAll('\n', '\r\n')}`, 'utf16le'),
    `subject=Corp\n${key}\n  ${cert.replaceAll('\n', '\n  ')}`,
  ];
  for (const form of forms) expect(await readCaCertificates(file('ca', form))).toEqual([pem]);
  await expect(readCaCertificates(file('ca', key))).rejects.toThrow(/no certificate/);
  await expect(readCaCertificates(file('ca', `${cert}\n${cert.slice(0, 200)}`))).rejects.toThrow(/number 2 is damaged/);
});

test("a damaged file can be reset, and a later Slipway's is kept", async () => {
  mkdirSync(file('state'));
  for (const text of ['{"format":1,', '{"format":1,"values":{"timeout":"x"},"authorities":[]}']) {
    file('state/settings.json', text);
    await expect(changeSettings({ theme: 'dark' })).rejects.toMatchObject({ code: 'settings-damaged' });
    await resetSettings();
    expect(await readSettings()).toEqual(NO_SETTINGS);
  }
  file('state/settings.json', '{"format":1,"values":{"later":"x"},"authorities":[]}');
  expect((await changeSettings({ theme: 'dark' })).values).toEqual({ later: 'x', theme: 'dark' });
  file('state/settings.json', '{"format":2}');
  await expect(resetSettings()).rejects.toMatchObject({ code: 'state-too-new' });
});
