// The real Go program against the real listeners.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { HookListeners } from '../../../agent/remote/hook-listeners.ts';
import { serveHookCommands, type HookHandler } from '../../../agent/remote/hook-protocol.ts';
import { serveRunRequests, type RunCommands } from '../../../agent/remote/run-listener.ts';
import { HOOK_COMMANDS } from '../../../shared/common/models/agent-image.ts';
import { Started } from '../../support/command.ts';
import { linkJujud, operatorKeys } from '../../support/models/jujud.ts';
import { temporaryFolder, writeFiles } from '../../unit/components/fixtures.ts';

const echo: HookHandler = async ({ contextId, command, args }) => ({
  code: 0,
  stdout: JSON.stringify({ contextId, command, args }),
  stderr: '',
});

function testSignal() {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  return stop.signal;
}

async function localHooks(handler: HookHandler) {
  const folder = temporaryFolder();
  const tools = await linkJujud(folder, ...HOOK_COMMANDS);
  const socket = `@${folder}/agent.socket`;
  await serveHookCommands({ socket }, handler, testSignal());
  const env = { JUJU_CONTEXT_ID: 'context', JUJU_AGENT_SOCKET_NETWORK: 'unix', JUJU_AGENT_SOCKET_ADDRESS: socket };
  const call = ([name, ...args]: string[], input?: string) =>
    new Started([join(tools, name), ...args], env, input).done;
  return { folder, tools, socket, env, call };
}

test('every hook command reaches the agent under its own name', async () => {
  const { call } = await localHooks(echo);
  for (const command of HOOK_COMMANDS) {
    expect(JSON.parse((await call([command])).stdout)).toEqual({ contextId: 'context', command, args: [] });
  }
});

test('any arguments arrive unchanged', async () => {
  const { call } = await localHooks(echo);
  const word = fc.string({ unit: 'grapheme' }).filter((each) => !each.includes('\0'));
  const words = fc.array(fc.oneof(word, fc.constantFrom('\n', '--', '"', 'é'.repeat(60_000))), { maxLength: 5 });
  const arrives = async (args: string[]) => {
    expect(JSON.parse((await call(['juju-log', ...args])).stdout).args).toEqual(args);
  };
  await fc.assert(fc.asyncProperty(words, arrives), { seed: 1, numRuns: 30 });
});

test("input and files come from the caller's side, and the result goes back whole", async () => {
  const { call, folder } = await localHooks(async ({ args, stdin, readFile }) => ({
    code: 7,
    stdout: (await Promise.all([stdin(), ...args.map(readFile)])).join('|'),
    stderr: 'careful',
  }));
  writeFiles(folder, { a: 'ä'.repeat(500_000), empty: '', huge: 'x'.repeat((16 << 20) + 1) });
  expect(await call(['state-set', join(folder, 'a'), join(folder, 'empty')], 'in')).toMatchObject({
    code: 7,
    stdout: `in|${'ä'.repeat(500_000)}|`,
    stderr: 'careful',
  });
  expect(await call(['state-set', join(folder, 'absent')])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^ERROR .*absent: no such file/),
  });
  expect((await call(['state-set', join(folder, 'huge')])).stderr).toContain('larger than 16 MB');
});

test('a command whose input stays open does not wait for it', async () => {
  const { tools, env } = await localHooks(echo);
  expect((await promisify(execFile)(join(tools, 'is-leader'), { env })).stdout).toContain('is-leader');
});

test('outside a hook, a hook command says so', async () => {
  const { tools } = await localHooks(echo);
  expect(await new Started([join(tools, 'is-leader')], {}).done).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('works only in a hook'),
  });
});

test.each([
  ['not JSON', /JSON/],
  ['{"version":2}', /only version 1/],
  ['{"version":1,"token":"","contextId":"c","command":"x","args":[1]}', /no valid "args.0"/],
])('the request %s is refused, and the agent carries on', async (line, why) => {
  const { socket, call } = await localHooks(echo);
  const client = connect(socket.replace('@', '\0'));
  client.write(`${line}\n`);
  expect(JSON.parse(await text(client)).result).toMatchObject({ code: 1, stderr: expect.stringMatching(why) });
  expect((await call(['is-leader'])).code).toBe(0);
});

test("over TLS, a token opens only its own context, only while the run lasts, and only to the model's authority", async () => {
  const folder = temporaryFolder();
  const tools = await linkJujud(folder, 'is-leader');
  const { caCert, identity } = await operatorKeys('web');
  writeFiles(folder, { 'ca.crt': caCert, 'other.crt': (await operatorKeys('web')).caCert });
  // This unit's usual port is the run listener's, so it gets a free one.
  const admission = await new HookListeners({ identity, host: '127.0.0.1' }, echo, testSignal()).admit('web/666', 'c');
  expect(admission.port).not.toBe(30_666);
  const env = {
    JUJU_UNIT_NAME: 'web/666',
    JUJU_CONTEXT_ID: 'c',
    JUJU_AGENT_SOCKET_NETWORK: 'tcp',
    JUJU_AGENT_SOCKET_ADDRESS: `127.0.0.1:${admission.port}`,
    JUJU_AGENT_TOKEN: admission.token,
    JUJU_AGENT_CA_CERT: join(folder, 'ca.crt'),
  };
  const call = (change = {}) => new Started([join(tools, 'is-leader')], { ...env, ...change }).done;

  expect(await call()).toMatchObject({ code: 0, stderr: '' });
  expect((await call({ JUJU_AGENT_TOKEN: 'wrong' })).stderr).toContain('permission denied');
  expect((await call({ JUJU_CONTEXT_ID: 'another' })).stderr).toContain('permission denied');
  expect((await call({ JUJU_AGENT_CA_CERT: join(folder, 'other.crt') })).stderr).toContain('unknown authority');
  admission[Symbol.dispose]();
  expect((await call()).stderr).toContain('permission denied');
});

async function jujuExecAgainst(runCommands: RunCommands, token = 'right') {
  const folder = temporaryFolder();
  const tools = await linkJujud(folder, 'juju-exec');
  const { caCert, identity } = await operatorKeys('my-web');
  const isToken = (unit: string, given: string) => unit === 'my-web/3' && given === 'right';
  const port = await serveRunRequests({ tlsPort: 0, identity, host: '127.0.0.1' }, isToken, runCommands, testSignal());
  writeFiles(join(folder, 'agents/unit-my-web-3'), {
    'ca.crt': caCert,
    'operator-client.yaml': JSON.stringify({ 'service-address': `127.0.0.1:${port}`, token }),
  });
  const [program, env] = [join(tools, 'juju-exec'), { JUJU_DATA_DIR: folder }];
  return Object.assign((...args: string[]) => new Started([program, ...args], env), { program, env });
}

test("juju-exec runs commands as its pod's unit, and no other", async () => {
  const describe: RunCommands = async (request, stdio) => {
    await stdio.write('stdout', Buffer.from(JSON.stringify(request)));
    return 4;
  };
  const jujuExec = await jujuExecAgainst(describe);
  const { code, stdout } = await jujuExec('--operator', '-r', 'db:3', 'my-web/3', 'is-leader; true').done;
  expect(code).toBe(4);
  expect(JSON.parse(stdout)).toEqual({
    unit: 'my-web/3',
    commands: 'is-leader; true',
    inOperator: true,
    relation: 'db:3',
  });
  expect(await jujuExec('-u', 'my-web/4', 'true').done).toMatchObject({ code: 2, stdout: '' });
  expect((await jujuExec().done).stderr).toContain('usage:');
  expect((await (await jujuExecAgainst(describe, 'wrong'))('true').done).stderr).toContain('permission denied');
});

test('juju-exec carries any bytes both ways, and does not wait for input that is not read', async () => {
  const { program, env } = await jujuExecAgainst(async ({ commands }, { input, write }) => {
    if (commands === 'cat') for await (const bytes of input!) await write('stdout', bytes);
    else
      void input!
        [Symbol.asyncIterator]()
        .next()
        .catch(() => {});
    await write('stderr', Buffer.of(255));
    return 0;
  });
  const start = (commands: string) =>
    promisify(execFile)(program, [commands], { env, encoding: 'buffer', maxBuffer: Infinity });
  const bytes = randomBytes(20 << 20);
  const copying = start('cat');
  copying.child.stdin!.end(bytes);
  expect((await copying).stdout.equals(bytes)).toBe(true);
  expect((await start('true')).stderr).toEqual(Buffer.of(255));
});

test('interrupting juju-exec cancels its commands', async () => {
  const begun = Promise.withResolvers<AbortSignal>();
  const jujuExec = await jujuExecAgainst(async (_request, _stdio, signal) => {
    begun.resolve(signal);
    await once(signal, 'abort');
    return 1;
  });
  const caller = jujuExec('sleep 600');
  const signal = await begun.promise;
  await caller.signal('SIGINT');
  await expect.poll(() => signal.aborted, { timeout: 20_000 }).toBe(true);
});
