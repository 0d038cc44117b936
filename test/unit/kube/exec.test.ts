// Faults of the connection under a command in a pod. test/integration/models/ runs real commands.
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { type WebSocket, WebSocketServer } from 'ws';
import { Kube } from '../../../shared/node/kube/client.ts';
import { execInPod, type ExecRequest } from '../../../shared/node/kube/pods/exec.ts';
import { LOOPBACK } from '../../../shared/node/process/ports.ts';

const MIB = 1 << 20;
const SUCCESS = Buffer.from('\x03{"status":"Success"}');
const END_OF_INPUT = Buffer.of(255, 0);

/** Starts a command against a server that the test plays. */
async function exec(more: Partial<ExecRequest> = {}, { protocol = 'v5.channel.k8s.io', autoPong = true } = {}) {
  const server = new WebSocketServer({ host: LOOPBACK, port: 0, handleProtocols: () => protocol, autoPong });
  await once(server, 'listening');
  const kube = new Kube({
    server: `http://${LOOPBACK}:${(server.address() as any).port}`,
    requestOptions: async () => ({}),
  });
  const cancel = new AbortController();
  const exited = execInPod(
    kube,
    { namespace: 'shop', pod: 'web-0', container: 'web', command: ['cat'], ...more },
    cancel.signal,
  );
  exited.catch(() => {});
  const [peer, { socket }] = (await once(server, 'connection')) as [WebSocket, any];
  onTestFinished(() => (peer.terminate(), server.close()));
  const [frames, wire]: Buffer[][] = [[], []];
  peer.on('message', (frame: Buffer) => frames.push(frame));
  socket.prependListener('data', (bytes: Buffer) => wire.push(Buffer.from(bytes)));
  return { exited, peer, frames, wire, cancel };
}

/** Resolves once `count` has stopped changing. */
async function settled(count: () => number) {
  let last: number;
  await vi.waitUntil(() => last === (last = count()), { interval: 200, timeout: 20_000 });
  return count();
}

test.each<[string, (peer: WebSocket) => void]>([
  ['is cut', (peer) => peer.terminate()],
  ['is closed with no status', (peer) => peer.close()],
  ['carries half a status', (peer) => peer.send(SUCCESS.subarray(0, 9))],
])('a command whose connection %s has failed', async (_how, fault) => {
  const { exited, peer } = await exec();
  fault(peer);
  await expect(exited).rejects.toMatchObject({ code: 'exec-failed' });
});

test('input that breaks is not passed on as ended', async () => {
  const stdin = new PassThrough();
  stdin.write('half');
  const { exited, peer, frames } = await exec({ stdin });
  await once(peer, 'message');
  stdin.destroy(new Error('the disk failed'));
  await Promise.all([expect(exited).rejects.toThrow('the disk failed'), once(peer, 'close')]);
  expect(frames).toEqual([Buffer.from('\0half')]);
});

test('input is refused to a server that could not be told of its end', async () => {
  const { exited } = await exec({ stdin: 'text' }, { protocol: 'v4.channel.k8s.io' });
  await expect(exited).rejects.toMatchObject({ code: 'cluster-too-old' });
});

test('over plain HTTP, frames are masked', async () => {
  const { frames, wire } = await exec({ stdin: 'in the clear' });
  await expect.poll(() => frames).toEqual([Buffer.from('\0in the clear'), END_OF_INPUT]);
  expect(Buffer.concat(wire).includes('in the clear')).toBe(false);
});

test('input is read no faster than the server takes it, and arrives whole', async () => {
  let read = 0;
  async function* stdin() {
    for (; read < 64; read++) yield new Uint8Array(MIB);
  }
  const { peer, frames } = await exec({ stdin: stdin() });
  peer.pause();
  expect(await settled(() => read)).toBeLessThan(32);
  peer.resume();
  await expect.poll(() => frames.at(-1)?.equals(END_OF_INPUT), { timeout: 20_000 }).toBe(true);
  expect(frames.slice(0, -1).reduce((sum, frame) => sum + frame.length - 1, 0)).toBe(64 * MIB);
});

test('output waits for its reader, arrives whole, and leaves the stream open', async () => {
  const stdout = new PassThrough();
  let received = 0;
  const { exited, peer } = await exec({ stdout, onStdout: (chunk) => (received += chunk.length) });
  for (let sent = 0; sent < 64; sent++) peer.send(Buffer.alloc(1 + MIB, 1));
  peer.send(SUCCESS);
  expect(await settled(() => received)).toBeLessThan(8 * MIB);
  stdout.resume();
  expect([await exited, received, stdout.writableEnded]).toEqual([0, 64 * MIB, false]);
});

test('a server that answers no ping is given up', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { exited, peer } = await exec({ stdin: '' }, { autoPong: false });
  await once(peer, 'message');
  vi.advanceTimersToNextTimer();
  await once(peer, 'ping');
  vi.advanceTimersToNextTimer();
  await expect(exited).rejects.toMatchObject({ code: 'exec-failed' });
});

test('aborting drops the connection', async () => {
  const { exited, peer, cancel } = await exec();
  cancel.abort('cancelled');
  await Promise.all([expect(exited).rejects.toBe('cancelled'), once(peer, 'close')]);
});
