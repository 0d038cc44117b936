import { expect, onTestFinished, test } from 'vitest';
import { Child } from '../../../shared/node/process/child.ts';
import { forwardPort, inOwnNetwork } from '../../../shared/node/process/own-network.ts';
import { freePort, listenOnLoopback, portOf } from '../../../shared/node/process/ports.ts';
import { temporaryFolder } from '../components/fixtures.ts';

test('a forwarded port takes many callers at once, and one that is taken says so', async () => {
  const [folder, port, squatter] = [temporaryFolder(), await freePort(), await listenOnLoopback(0)];
  onTestFinished(() => void squatter.close());
  expect(await forwardPort(folder, port)).toBe('starting');

  const serve = `require('http').createServer((q, r) => r.end(q.url)).listen(${port}, () => console.log('up'))`;
  const command = { program: process.execPath, args: ['-e', serve], env: {} };
  const child = new Child(inOwnNetwork(command, folder, [port, portOf(squatter)]), () => {});
  onTestFinished(() => child.stop(0));
  await expect.poll(() => child.tail, { timeout: 20_000 }).toContain('up');
  expect([await forwardPort(folder, portOf(squatter)), await forwardPort(folder, port)]).toEqual(['taken', 'served']);

  const paths = Array.from({ length: 12 }, (_, index) => `/${index}`);
  const answers = paths.map(async (path) => (await fetch(`http://127.0.0.1:${port}${path}`)).text());
  expect(await Promise.all(answers)).toEqual(paths);
  await child.stop(5000);
  expect((await child.exited).how).toBe('was killed by SIGTERM');
  await expect(fetch(`http://127.0.0.1:${port}`)).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } });
});
