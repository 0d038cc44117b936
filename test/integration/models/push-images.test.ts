import { randomUUID, sign, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sha256 } from '../../../electron/engine/components/hash.ts';
import { assembleImage, layerOf } from '../../../electron/engine/components/install/oci-archive.ts';
import { ensureImages } from '../../../electron/engine/models/images/ensure-images.ts';
import { pushImage } from '../../../electron/engine/models/images/push-image.ts';
import { freePort, portOf } from '../../../shared/node/process/ports.ts';
import { createCa, issue, type KeyPair } from '../../../electron/engine/system/certificates.ts';
import { AGENT_VERSION, PYTHONS } from '../../../shared/common/models/agent-image.ts';
import { Started } from '../../support/command.ts';
import { REGISTRY_LOGIN, startRegistry } from '../../support/models/registry.ts';
import { temporaryFolder, writeFiles } from '../../unit/components/fixtures.ts';

const BASIC = `Basic ${Buffer.from(`${REGISTRY_LOGIN.username}:${REGISTRY_LOGIN.password}`).toString('base64')}`;

function newContext() {
  const notes: string[] = [];
  return { notes, signal: new AbortController().signal, waitingFor() {}, note: (text: string) => notes.push(text) };
}

function smallImage(host: string, contents = 'one') {
  return assembleImage(`${host}/team/small:1`, [layerOf([{ type: 'file', path: 'file', contents }])], {});
}

async function pull(host: string, path: string) {
  const headers = { authorization: BASIC, accept: 'application/vnd.oci.image.manifest.v1+json' };
  const response = await fetch(`http://${host}/v2/${path}`, { headers });
  expect(response.status).toBe(200);
  return Buffer.from(await response.arrayBuffer());
}

test('every image arrives whole in a registry with a password, and a second push sends nothing', async () => {
  await using registry = await startRegistry(temporaryFolder());
  const request = { repository: `${registry.host}/team`, credentials: REGISTRY_LOGIN };
  const first = newContext();
  await ensureImages(request, first);
  expect(first.notes).toHaveLength(1 + PYTHONS.length);

  for (const [name, tag] of [
    ['jujud-operator', AGENT_VERSION],
    ...PYTHONS.map((python) => ['charm-base', `python-${python}`]),
  ]) {
    const { config, layers } = JSON.parse((await pull(registry.host, `team/${name}/manifests/${tag}`)).toString());
    for (const { digest } of [config, ...layers]) {
      expect(`sha256:${sha256(await pull(registry.host, `team/${name}/blobs/${digest}`))}`).toBe(digest);
    }
  }
  const second = newContext();
  await ensureImages(request, second);
  expect(second.notes).toEqual([]);
});

test('changed contents replace the tag, and the user is told', async () => {
  await using registry = await startRegistry(temporaryFolder());
  const context = newContext();
  await pushImage(smallImage(registry.host), REGISTRY_LOGIN, context);
  const changed = smallImage(registry.host, 'two');
  await pushImage(changed, REGISTRY_LOGIN, context);
  expect(context.notes).toEqual([expect.stringMatching(/^Pushed/), expect.stringMatching(/^Replaced/)]);
  expect(await pull(registry.host, 'team/small/manifests/1')).toEqual(await changed.manifest.read());
});

test('a wrong password, no password and no registry each say so', async () => {
  await using registry = await startRegistry(temporaryFolder());
  const push = (host: string, login?: typeof REGISTRY_LOGIN) => pushImage(smallImage(host), login, newContext());
  await expect(push(registry.host, { username: 'pusher', password: 'wrong' })).rejects.toThrow(
    `${registry.host} refused the user name and password.`,
  );
  await expect(push(registry.host)).rejects.toThrow('needs a user name and password');
  await expect(push(`127.0.0.1:${await freePort()}`)).rejects.toThrow(/Cannot reach .*refused the connection/);
});

/** Signs what the registry's token protocol asks for, for the right password only. */
async function startTokenService(signer: KeyPair) {
  const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString('base64url');
  const server = createServer((request, response) => {
    if (request.headers.authorization !== BASIC) return void response.writeHead(401).end();
    const query = new URL(request.url!, 'http://tokens').searchParams;
    const [type, name, actions] = query.get('scope')!.split(':');
    const header = { alg: 'ES256', x5c: [new X509Certificate(signer.cert).raw.toString('base64')] };
    const exp = Math.floor(Date.now() / 1000) + 600;
    const access = [{ type, name, actions: actions.split(',') }];
    const text = `${encode(header)}.${encode({ iss: 'test', aud: query.get('service'), exp, jti: randomUUID(), access })}`;
    const signature = sign('sha256', Buffer.from(text), { key: signer.key, dsaEncoding: 'ieee-p1363' });
    response.end(JSON.stringify({ token: `${text}.${signature.toString('base64url')}` }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${portOf(server)}/token`;
}

test('a registry that wants a token gets one from its token service', async () => {
  const folder = temporaryFolder();
  const signer = await createCa('tokens');
  writeFiles(folder, { 'signer.pem': signer.cert });
  const token = { realm: await startTokenService(signer), service: 'registry', issuer: 'test' };
  await using registry = await startRegistry(folder, {
    auth: { token: { ...token, rootcertbundle: join(folder, 'signer.pem') } },
  });
  const context = newContext();
  for (const _time of [1, 2]) await pushImage(smallImage(registry.host), REGISTRY_LOGIN, context);
  expect(context.notes).toEqual([expect.stringMatching(/^Pushed/)]);
  await expect(pushImage(smallImage(registry.host), { username: 'a', password: 'b' }, context)).rejects.toThrow(
    'refused the user name and password',
  );
});

test('a registry with TLS is refused until its authority is trusted', async () => {
  const folder = temporaryFolder();
  const authority = await createCa('private');
  const { cert, key } = await issue(authority, { name: 'registry', hosts: ['127.0.0.1'] });
  writeFiles(folder, { 'ca.pem': authority.cert, 'cert.pem': cert, 'key.pem': key });
  await using registry = await startRegistry(folder, {
    tls: { certificate: join(folder, 'cert.pem'), key: join(folder, 'key.pem') },
  });
  await expect(pushImage(smallImage(registry.host), REGISTRY_LOGIN, newContext())).rejects.toMatchObject({
    message: expect.stringContaining('certificate'),
    remedy: expect.stringContaining('NODE_EXTRA_CA_CERTS'),
  });

  const script = `
    const { pushImage } = await import('${import.meta.resolve('../../../electron/engine/models/images/push-image.ts')}');
    const { assembleImage } = await import('${import.meta.resolve('../../../electron/engine/components/install/oci-archive.ts')}');
    const context = { signal: new AbortController().signal, waitingFor() {}, note: console.log };
    await pushImage(assembleImage('${registry.host}/team/empty:1', [], {}), ${JSON.stringify(REGISTRY_LOGIN)}, context);`;
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: join(folder, 'ca.pem') };
  const pushed = await new Started([process.execPath, '--input-type=module'], env, script).done;
  expect(pushed).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Pushed/) });
});
