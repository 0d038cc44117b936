import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { expect, test } from 'vitest';
import { renderKubeconfig } from '../../../shared/node/kube/kubeconfig.ts';
import { connectWithKubeconfig } from '../../../shared/node/kube/load-kubeconfig.ts';
import { LOOPBACK, portOf } from '../../../shared/node/process/ports.ts';
import { createCa, issue, needsRenewal } from '../../../electron/engine/system/certificates.ts';
import { longAgo } from '../../support/expired.ts';
import { TestHome } from '../../support/home.ts';

const old = await longAgo(() => createCa('test'));
const renewed = await createCa('test', old.key);

test('an expired authority needs renewal, and the renewed one has its key', () => {
  expect([old, renewed].map(needsRenewal)).toEqual([true, false]);
  expect(new X509Certificate(renewed.cert).verify(new X509Certificate(old.cert).publicKey)).toBe(true);
});

test.each([
  ['client', old, renewed, /client certificate expired on \w+, \d+ \w+ \d{4}/],
  ['server', renewed, old, /Cannot reach .*certificate has expired/],
])('an expired %s certificate is named, with the way to renew it', async (_side, ofClient, ofServer, message) => {
  await using home = new TestHome();
  const serving = await issue(ofServer, { name: 'server', hosts: [LOOPBACK] });
  await using server = createServer(serving, (_request, response) => response.end('{}')).listen(0, LOOPBACK);
  await once(server, 'listening');
  const access = { server: `https://${LOOPBACK}:${portOf(server)}`, ca: renewed.cert };
  const file = home.file(
    'config',
    renderKubeconfig('test', { ...access, ...(await issue(ofClient, { name: 'ann' })) }),
  );
  await expect(connectWithKubeconfig(file).then((kube) => kube.request('/version'))).rejects.toMatchObject({
    message: expect.stringMatching(message),
    remedy: expect.stringContaining('renews'),
  });
});
