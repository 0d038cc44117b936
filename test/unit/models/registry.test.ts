import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { pullCredentials } from '../../../electron/engine/models/upgrade/steps.ts';
import { CURRENT_LABELS } from '../../../shared/node/juju/labels.ts';
import { textIn } from '../../../shared/node/kube/objects.ts';
import { Registry } from '../../../electron/engine/models/images/registry.ts';
import { modelOperatorObjects } from '../../../electron/engine/models/model-operator/objects.ts';
import { PULL_SECRET } from '../../../shared/common/models/names.ts';

const { signal } = new AbortController();

test.each([
  ['registry.test:5000/team', 'registry.test:5000'],
  ['registry.test:443/team', 'registry.test:443'],
  ['localhost', 'localhost'],
  ['docker.io/team', 'https://index.docker.io/v1/'],
  ['team', 'https://index.docker.io/v1/'],
])('the login for %s is stored where the kubelet looks, and an upgrade finds it', async (repository, key) => {
  const credentials = { username: 'ann', password: 'p' };
  const pair = { cert: '', key: '' };
  const images = { repository, version: '1.0.0', pullSecret: PULL_SECRET };
  const keys = { ca: pair, server: pair, password: '' };
  const objects = modelOperatorObjects({ name: 'm', uuid: 'u', labels: CURRENT_LABELS, images, credentials, keys });
  const secret = objects.find(({ metadata }) => metadata.name === PULL_SECRET);
  expect(Object.keys(JSON.parse(textIn(secret, '.dockerconfigjson')!).auths)).toEqual([key]);
  const model: any = { name: 'm', images, kube: { find: async () => secret } };
  expect(await pullCredentials(model, repository, signal)).toMatchObject(credentials);
});

test('a server that answers without end is refused', async () => {
  const megabytes = Array.from({ length: 64 }).fill(Buffer.alloc(1024 ** 2));
  const server = createServer((_, response) => Readable.from(megabytes).pipe(response, { end: false }));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const registry = new Registry(`127.0.0.1:${(server.address() as AddressInfo).port}/team`, undefined, signal);
  await expect(registry.send('POST', 'blobs/uploads/', [202])).rejects.toThrow('is over 16 MiB');
});
