import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { writeVault } from '../../../electron/engine/credentials/vault.ts';
import { base64 } from '../../../shared/node/kube/objects.ts';
import { changeSettings } from '../../../electron/engine/settings/store.ts';
import { writeSupportBundle } from '../../../electron/engine/support/bundle.ts';
import { maskSecretShapes } from '../../../electron/engine/support/secret-shapes.ts';
import { recordCluster } from '../../support/recorded-cluster.ts';
import { useOwnHome } from './home.ts';

const signal = new AbortController().signal;
const file = useOwnHome();

test.each([
  'password=canary rest',
  'db_password: "a canary here"',
  String.raw`msg="{\"clientSecret\":\"a canary\",\"b\":1}"`,
  'run --admin-password canary --next',
  'Authorization: Basic canary',
  'got Bearer canary0123456789abcdef',
  'postgres://me:can@canary@db/x',
  'eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJ4In0.canary',
  'join abcdef.canary0123456789',
  '-----BEGIN EC PRIVATE KEY-----\n12:00 x: canary\n12:00 x: -----END EC PRIVATE KEY-----',
])('%j is masked by its shape', (line) => {
  expect(maskSecretShapes(line)).not.toContain('canary');
});

test('what a helper needs is left alone', () => {
  const text = [
    `Pulled sha256:${'0a1b'.repeat(16)} for kubeadmcontrolplanes.controlplane.cluster.x-k8s.io`,
    'Secret "demo-kubeconfig" not found at https://127.0.0.1:6443/api/v1/namespaces/default/secrets/demo/and/more/of/a/path',
  ].join('\n');
  expect(maskSecretShapes(text)).toBe(text);
});

test('a bundle holds the logs and no secret, in any encoding, even when parts of the state are damaged', async () => {
  const secrets = { stored: 'st0red "canary"', proxy: 'pr0xy-canary', exported: 'exp0rted-canary' };
  const variables = { VSPHERE_SERVER: '127.0.0.1:1', VSPHERE_USERNAME: 'me' };
  const { folder, key } = await recordCluster(file('state'), 'demo', { platform: 'vsphere', variables });
  const vault = { secrets: { VSPHERE_PASSWORD: secrets.stored }, account: '', label: '' };
  await writeVault(join(folder, 'secrets.json'), vault, 'file');
  await changeSettings({ proxy: `http://me:${secrets.proxy}@127.0.0.1:1` });
  vi.stubEnv('SOME_TOKEN', secrets.exported);
  const leaks = Object.values(secrets).flatMap((one) => [one, base64(one), encodeURIComponent(one)]);
  const texts = [...leaks, ...key.split('\n'), base64(key), `opened ${file('notes')}`];
  const lines = texts.map((text, time) => `${JSON.stringify({ time, source: 'x', level: 'info', text })}\n`);
  writeFileSync(join(folder, 'logs/slipway.log'), lines.join(''));
  writeFileSync(join((await recordCluster(file('state'), 'broken')).folder, 'cluster.json'), '{');

  const path = file('bundle.tar.gz');
  expect(await writeSupportBundle(undefined, path, signal)).toContain('clusters/broken/status.json');
  const all = execFileSync('tar', ['-xzOf', path], { encoding: 'utf8' });
  for (const leak of [...leaks, ...key.split('\n').slice(1, -2), base64(key).slice(60, 100)])
    expect(all).not.toContain(leak);
  for (const kept of ['x: opened ~/notes', 'cluster.json is damaged', '"VSPHERE_USERNAME": "me"', '"name": "etcd"'])
    expect(all).toContain(kept);
  expect(statSync(path).mode & 0o777).toBe(0o600);

  expect((await writeSupportBundle('broken', file('one.zip'), signal)).join()).not.toContain('demo');
  expect(readFileSync(file('one.zip'), 'latin1')).toMatch(/^PK/);
  await expect(writeSupportBundle('demo', file('no/such.zip'), signal)).rejects.toThrow(/folder is not there/);
});
