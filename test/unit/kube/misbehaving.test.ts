import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import https from 'node:https';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createCa, issue } from '../../../electron/engine/system/certificates.ts';
import { pause } from '../../../shared/node/async/wait.ts';
import { runPlugin } from '../../../shared/node/kube/access/exec-plugin.ts';
import { Kube } from '../../../shared/node/kube/client.ts';
import { certificateConnection } from '../../../shared/node/kube/connection.ts';
import { NAMESPACE } from '../../../shared/node/kube/objects.ts';
import { execInPod } from '../../../shared/node/kube/pods/exec.ts';
import { LOOPBACK, portOf } from '../../../shared/node/process/ports.ts';
import { TestHome } from '../../support/home.ts';

const EXEC = { namespace: 'shop', pod: 'web-0', container: 'web', command: ['true'] };

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, LOOPBACK);
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return { server: `http://${LOOPBACK}:${portOf(server)}`, requestOptions: async () => ({}) };
}

function shellPlugin(script: string, ...args: string[]) {
  // As in a terminal, so that no login shell is asked for its PATH.
  vi.stubEnv('TERM', 'dumb');
  onTestFinished(() => void vi.unstubAllEnvs());
  const plugin = { apiVersion: 'v1', command: 'sh', args: ['-c', script, ...args], folder: '/' };
  return runPlugin({ ...plugin, interactiveMode: 'Never' }, {});
}

test('a web page in place of the API server is named as the cause', async () => {
  const kube = new Kube(await serve((_, response) => response.end('<html>Sign in</html>')));
  await expect(kube.list(NAMESPACE)).rejects.toThrow(`${kube.server} does not answer as a Kubernetes API server`);
});

test('a cancel that comes with the last byte of an answer does not crash the process', async () => {
  const ca = await createCa('test');
  const pair = await issue(ca, { name: 'server', hosts: [LOOPBACK] });
  const server = https.createServer(pair, (_, response) => response.end('{}')).listen(0, LOOPBACK);
  await once(server, 'listening');
  const uncaught = vi.fn();
  process.on('uncaughtExceptionMonitor', uncaught);
  onTestFinished(() => {
    process.off('uncaughtExceptionMonitor', uncaught);
    server.close().closeAllConnections();
  });
  const kube = new Kube(
    certificateConnection({ server: `https://${LOOPBACK}:${portOf(server)}`, ca: ca.cert, ...pair }),
  );
  const cancel = new AbortController();
  const reading = (await kube.open('/', { signal: cancel.signal })).toArray();
  await Promise.resolve();
  cancel.abort();
  await Promise.allSettled([reading, pause(100)]);
  expect(uncaught).not.toHaveBeenCalled();
});

test('credentials that a command in a pod is refused with are fetched anew', async () => {
  const forgetCredentials = vi.fn();
  const connection = await serve((_, response) => response.writeHead(401).end('{"message":"Unauthorized"}'));
  const attempt = execInPod(new Kube({ ...connection, forgetCredentials }), EXEC, new AbortController().signal);
  await expect(attempt).rejects.toThrow('does not accept the credentials: Unauthorized');
  expect(forgetCredentials).toHaveBeenCalledOnce();
});

test('a command in a pod can be cancelled while it waits for credentials', async () => {
  const cancel = new AbortController();
  const attempt = execInPod(new Kube({ server: '', requestOptions: () => new Promise(() => {}) }), EXEC, cancel.signal);
  cancel.abort('cancelled');
  await expect(attempt).rejects.toBe('cancelled');
});

test('a plugin has finished although the browser that it opened still holds its output', async () => {
  await using home = new TestHome();
  const script = `sleep 600 & echo $! >"$0"; echo '{"kind":"ExecCredential","status":{"token":"t"}}'`;
  const credential = await shellPlugin(script, home.file('pid'));
  // It throws if the browser was taken down too.
  process.kill(Number(readFileSync(home.file('pid'), 'utf8')));
  expect(credential).toEqual({ token: 't' });
});

test('a plugin that prints without end is stopped', async () => {
  await expect(shellPlugin('exec yes')).rejects.toThrow('printed far more than a credential');
});
