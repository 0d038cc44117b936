import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import https, { type Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { AgentConf } from '../../../agent/common/agent-conf.ts';
import { openCharmDownload } from '../../../agent/common/charm-store.ts';
import { logger } from '../../../agent/common/log.ts';
import { startModelServer } from '../../../agent/model/server.ts';
import { createCa, issue } from '../../../electron/engine/system/certificates.ts';
import { agentPassword, LOGIN_HEADER } from '../../../shared/node/juju/agent-conf.ts';

const charmsFolder = mkdtempSync(join(tmpdir(), 'slipway-test-'));
const authority = await createCa('authority');
const JSON_TYPE = { 'content-type': 'application/json' };
const login = (tag: string) => ({ [LOGIN_HEADER]: `${tag}:${agentPassword('secret', tag)}` });
const sha = (content: string) => createHash('sha256').update(content).digest('hex');
let server: Server, address: string;

beforeAll(async () => {
  server = await startModelServer({
    ...(await issue(authority, { name: 'test', hosts: ['127.0.0.1'] })),
    address: { host: '127.0.0.1', port: 0 },
    modelUuid: 'u',
    password: 'secret',
    charmsFolder,
    applicationOf: (uid) => (uid === 'known' ? 'web' : undefined),
    log: logger('test'),
  });
  address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
});

afterAll(() => {
  server.close();
  rmSync(charmsFolder, { recursive: true });
});

function send(method: string, path: string, headers: Record<string, string>, body = '') {
  return new Promise<{ status?: number; body: string }>((resolve, reject) => {
    https
      .request(`https://${address}${path}`, { method, headers, ca: authority.cert, agent: false }, (response) => {
        text(response).then((answer) => resolve({ status: response.statusCode, body: answer }), reject);
      })
      .on('error', reject)
      .end(body);
  });
}

async function review(change: object) {
  const request = {
    uid: 'r1',
    kind: { group: '', kind: 'Pod' },
    userInfo: { uid: 'known' },
    object: { metadata: {} },
    ...change,
  };
  return JSON.parse((await send('POST', '/k8s/admission/u?timeout=3s', JSON_TYPE, JSON.stringify({ request }))).body);
}

test('a review is answered in v1, with a patch that adds the labels first', async () => {
  const answer = await review({});
  expect(answer).toMatchObject({
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    response: { uid: 'r1', allowed: true },
  });
  expect(JSON.parse(atob(answer.response.patch))).toEqual([
    { op: 'add', path: '/metadata/labels', value: {} },
    { op: 'add', path: '/metadata/labels/app.juju.is~1created-by', value: 'web' },
  ]);
});

test('only what a charm itself creates is marked for removal with its application', async () => {
  const marks = async (change: object) => atob((await review(change)).response.patch).includes('slipway.io~1creator');
  expect(await marks({ operation: 'CREATE' })).toBe(true);
  expect(await marks({ operation: 'UPDATE' })).toBe(false);
  expect(
    await marks({ operation: 'CREATE', object: { metadata: { labels: { 'slipway.io/made-by': 'slipway' } } } }),
  ).toBe(false);
});

test.for([
  { userInfo: { uid: 'other' } },
  { userInfo: {} },
  { object: null },
  { kind: { group: 'authorization.k8s.io', kind: 'SelfSubjectAccessReview' } },
])('%j is allowed unchanged', async (change) => {
  expect((await review(change)).response).toEqual({ uid: 'r1', allowed: true });
});

test('what is not a review is refused', async () => {
  expect((await send('POST', '/k8s/admission/u', JSON_TYPE)).status).toBe(400);
  expect((await send('POST', '/k8s/admission/u', { 'content-type': 'text/plain' }, '{}')).status).toBe(415);
  expect(JSON.parse((await send('POST', '/k8s/admission/u', JSON_TYPE, '{')).body).response.allowed).toBe(false);
  expect((await send('POST', '/k8s/admission/another', JSON_TYPE, '{}')).status).toBe(404);
});

test('only the model stores archives, and only a known agent gets them', async () => {
  const path = `/charms/${sha('zip')}`;
  expect((await send('PUT', path, login('application-web'), 'zip')).status).toBe(403);
  expect((await send('PUT', path, login('model-u'), 'zi')).status).toBe(400);
  expect(readdirSync(charmsFolder)).toEqual([]);
  expect((await send('PUT', path, login('model-u'), 'zip')).status).toBe(200);
  expect((await send('GET', path, {})).status).toBe(403);

  const tag = 'application-web';
  const conf = {
    tag,
    password: agentPassword('secret', tag),
    caCert: authority.cert,
    modelOperatorAddress: address,
  } as AgentConf;
  const { signal } = new AbortController();
  expect(await text(await openCharmDownload(conf, sha('zip'), signal))).toBe('zip');
  await expect(openCharmDownload(conf, sha('other'), signal)).rejects.toThrow('There is no archive');
  await expect(openCharmDownload({ ...conf, tag: 'application-db' }, sha('zip'), signal)).rejects.toThrow(
    'password is wrong',
  );
});

test('pruning spares what is in use, what is new and what is not ours', async () => {
  for (const name of ['used.charm', 'unused.charm', 'cut.part', 'lost+found', 'new.charm']) {
    writeFileSync(join(charmsFolder, name), '');
    if (name !== 'new.charm') utimesSync(join(charmsFolder, name), 0, 0);
  }
  const { body } = await send('POST', '/charms/prune', login('model-u'), JSON.stringify({ keep: ['used'] }));
  expect(JSON.parse(body).removed.toSorted()).toEqual(['cut.part', 'unused.charm']);
});
