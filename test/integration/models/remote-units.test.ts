// The operator's remote side runs in this process, against real pods.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { runInContainer } from '../../../agent/remote/pod-command.ts';
import { startRemote, type RemoteOptions } from '../../../agent/remote/remote-units.ts';
import { OutputTail } from '../../../agent/uniter/task-output.ts';
import { sha256 } from '../../../electron/engine/components/hash.ts';
import { IMAGES } from '../../../electron/engine/components/pins.ts';
import { CURRENT_LABELS } from '../../../shared/node/juju/labels.ts';
import { Kube } from '../../../shared/node/kube/client.ts';
import { copyToPod } from '../../../shared/node/kube/pods/copy.ts';
import { execInPod, type ExecRequest } from '../../../shared/node/kube/pods/exec.ts';
import { agentImages, ownBuild } from '../../../electron/engine/models/images/agent-images.ts';
import { ensureImages } from '../../../electron/engine/models/images/ensure-images.ts';
import { connectTarget } from '../../../electron/engine/clusters/target.ts';
import { AGENT_VERSION, agentImage, baseImage, LOCAL_REPOSITORY } from '../../../shared/common/models/agent-image.ts';
import { inject, podInitContainer } from '../../../shared/node/juju/injection.ts';
import { Started } from '../../support/command.ts';
import { loadIntoDemo } from '../../support/models/agent-images.ts';
import { linkJujud, operatorKeys } from '../../support/models/jujud.ts';
import { provideSharedCluster, SharedHome } from '../../support/shared-cluster.ts';
import { temporaryFolder, writeFiles } from '../../unit/components/fixtures.ts';

const PATIENTLY = { timeout: 90_000, interval: 200 };
const never = new AbortController().signal;
const home = new SharedHome();
const kubectl = home.kubectl('demo');
const box = { namespace: 'default', pod: 'box', container: 'main' };
let kube: Kube;

function pod(name: string, spec: object, metadata = {}) {
  const settings = { terminationGracePeriodSeconds: 1, automountServiceAccountToken: false };
  return { apiVersion: 'v1', kind: 'Pod', metadata: { name, ...metadata }, spec: { ...settings, ...spec } };
}

const sleeper = (image: string) => ({
  containers: [{ name: 'main', image, command: ['sh', '-c', 'sleep inf & wait'] }],
});
const ready = (name: string) => kubectl('wait', '--for=condition=Ready', `pod/${name}`, '--timeout=120s');

async function exec(command: string[], more: Partial<ExecRequest> = {}) {
  const output = { stdout: '', stderr: '' };
  const streams = { onStdout: (c: Buffer) => (output.stdout += c), onStderr: (c: Buffer) => (output.stderr += c) };
  return { code: await execInPod(kube, { ...box, command, ...streams, ...more }, never), ...output };
}
const shell = async (line: string, more = {}) => (await exec(['sh', '-c', line], more)).stdout.trim();

beforeAll(async () => {
  vi.stubEnv('SLIPWAY_HOME', home.path);
  await provideSharedCluster(home);
  ({ kube } = await connectTarget({ cluster: 'demo' }));
  await ensureImages({ sideloadCluster: 'demo' }, { signal: never, waitingFor() {}, note() {} });
  await kubectl.apply(pod('box', sleeper(baseImage(LOCAL_REPOSITORY))));
  await ready('box');
});
afterAll(async () => {
  await using _home = home;
  await kubectl('delete', 'pods', '--all', '--wait=false');
});

describe('the images', () => {
  test('are not loaded a second time', async () => {
    const { agent, base } = await agentImages(`localhost/${randomBytes(4).toString('hex')}`, await ownBuild(), never);
    expect(await loadIntoDemo(home, [base, agent])).toHaveLength(2);
    expect(await loadIntoDemo(home, [base, agent])).toEqual([]);
  });

  test('hold a Python with its native modules and trusted authorities, and bash', async () => {
    const program = `import bz2, ctypes, lzma, socket, sqlite3, ssl, uuid, zoneinfo
assert ssl.create_default_context().cert_store_stats()['x509_ca'] > 50
zoneinfo.ZoneInfo('Europe/Paris')
print(socket.gethostbyname('localhost'), sqlite3.connect(':memory:').execute('select 6 * 7').fetchone()[0])`;
    expect(await exec(['bash', '-c', 'python3 -'], { stdin: program })).toEqual({
      code: 0,
      stdout: '127.0.0.1 42\n',
      stderr: '',
    });
  });

  test('hold an agent that runs as any user, on a read-only root', async () => {
    const securityContext = { runAsUser: 4321, readOnlyRootFilesystem: true };
    const main = { name: 'main', image: agentImage(LOCAL_REPOSITORY), command: ['/opt/jujud', 'version'] };
    await kubectl.apply(pod('version', { restartPolicy: 'Never', containers: [{ ...main, securityContext }] }));
    await kubectl('wait', '--for=jsonpath={.status.phase}=Succeeded', 'pod/version', '--timeout=90s');
    expect(await kubectl('logs', 'version')).toBe(`${AGENT_VERSION}\n`);
  });
});

describe('exec', () => {
  test('keeps words, streams and the exit code apart', async () => {
    const words = ['a b', '$HOME', "it's", '', 'é&x=1'];
    expect(await exec(['sh', '-c', 'printf "[%s]" "$@"; cat >&2; exit 3', 'sh', ...words], { stdin: 'in' })).toEqual({
      code: 3,
      stdout: words.map((word) => `[${word}]`).join(''),
      stderr: 'in',
    });
  });

  test('names a missing pod, container or program', async () => {
    await expect(exec(['true'], { pod: 'absent' })).rejects.toMatchObject({ status: 404 });
    await expect(exec(['true'], { container: 'absent' })).rejects.toThrow('container absent is not valid');
    await expect(exec(['no-such-program'])).rejects.toThrow('no-such-program');
  });

  test('fails when the connection closes with no status', async () => {
    const sockets = new Set<{ destroy(): void }>();
    const options = await kube.connection.requestOptions();
    const finishRequest = (request) => request.on('socket', (socket) => sockets.add(socket)).end();
    const cut = new Kube({ server: kube.server, requestOptions: async () => ({ ...options, finishRequest }) });
    const onStdout = () => sockets.forEach((socket) => socket.destroy());
    await expect(
      execInPod(cut, { ...box, command: ['sh', '-c', 'echo begun; sleep 20'], onStdout }, never),
    ).rejects.toThrow('closed before it gave an exit status');
  });

  test('a failed command is quoted with its output, and a cancelled one ends with its children', async () => {
    await expect(runInContainer(kube, box, { command: ['ls', 'no such'], cwd: '/etc' }, never)).rejects.toThrow(
      /`ls no such` exited with code 1: .*No such file/,
    );
    const cancel = new AbortController();
    const running = runInContainer(kube, box, { command: ['sh', '-c', 'sleep 701 & sleep 701'] }, cancel.signal);
    const sleepers = () => shell('ps -o args | grep -c "^[a-z]* 701"');
    await expect.poll(sleepers, PATIENTLY).toBe('2');
    cancel.abort(new Error('enough'));
    await expect(running).rejects.toThrow('enough');
    expect(await sleepers()).toBe('0');
  });
});

describe('copy', () => {
  test('keeps contents, modes, links and odd names, and goes into a folder that exists', async () => {
    const source = join(temporaryFolder(), "@it's here");
    const [large, longName] = [randomBytes(5 << 20), 'n'.repeat(150)];
    writeFiles(source, { run: '#!/bin/sh\n', [`deep/${longName}`]: 'long' });
    writeFileSync(join(source, 'large'), large);
    chmodSync(join(source, 'run'), 0o775);
    symlinkSync('run', join(source, 'link'));
    await using socket = createServer().listen(join(source, 'socket'));
    await once(socket, 'listening');
    await copyToPod(kube, { ...box, source, destination: '/tmp/new/copy' }, never);
    expect(await shell(`cd /tmp/new/copy; sha256sum <large; stat -c %a run; readlink link; cat deep/${longName}`)).toBe(
      `${sha256(large)}  -\n775\nrun\nlong`,
    );
    await copyToPod(kube, { ...box, source, destination: '/tmp/new' }, never);
    expect(await shell('ls -A /tmp/new')).toBe("@it's here\ncopy");
    expect(await shell('ls -A /tmp/new/copy')).toBe('deep\nlarge\nlink\nrun');
  });

  test('that is damaged on the way does not count, and leaves the old file', async () => {
    const source = join(temporaryFolder(), 'file');
    writeFileSync(source, 'GOOD contents');
    await shell('mkdir /tmp/damaged; echo old >/tmp/damaged/file');
    // Changes one word of what is sent, once its hash has been taken.
    const { WebSocket } = await import('ws');
    const { send } = WebSocket.prototype;
    const damage = vi.spyOn(WebSocket.prototype, 'send').mockImplementation(function (this: any, data: any, ...rest) {
      if (data.includes('GOOD')) data.write('EVIL', data.indexOf('GOOD'));
      Reflect.apply(send, this, [data, ...rest]);
    });
    onTestFinished(() => damage.mockRestore());
    await expect(copyToPod(kube, { ...box, source, destination: '/tmp/damaged/file' }, never)).rejects.toThrow(
      'what arrived has SHA-256',
    );
    expect(await shell('ls -A /tmp/damaged; cat /tmp/damaged/file')).toBe('file\nold');
  });

  test.for([
    ['a full disk', '/dev/copy', /No space left on device/],
    ['a folder that cannot be made', '/proc/new/copy', /mkdir: .*\/proc\/new/],
  ] as const)('of a large file to %s fails with the cause, and leaves nothing', async ([, destination, cause]) => {
    const source = home.file('large', randomBytes(8 << 20));
    // A container's /dev is a tmpfs of 64 MiB.
    await shell('head -c 65000000 /dev/zero >/dev/filler');
    onTestFinished(async () => void (await shell('rm /dev/filler')));
    await expect(copyToPod(kube, { ...box, source, destination }, AbortSignal.timeout(60_000))).rejects.toThrow(cause);
    expect(await shell('ls -A /dev | grep copy')).toBe('');
  });

  test('of a file that is not there fails', async () => {
    await expect(copyToPod(kube, { ...box, source: home.file('absent'), destination: '/tmp' }, never)).rejects.toThrow(
      'ENOENT',
    );
  });
});

describe('a unit', () => {
  const [charm, dataDir] = [home.file('charm'), home.file('data')];
  const logged: string[] = [];
  const keys = operatorKeys('web');

  async function startOperator() {
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const options: RemoteOptions = {
      ...(await keys),
      kube,
      namespace: 'default',
      application: 'web',
      labels: CURRENT_LABELS,
      serviceIp: '127.0.0.1',
      podIp: '127.0.0.1',
      host: '127.0.0.1',
      dataDir,
      retryPolicy: { retries: 2, minTimeout: 50 },
      withCharm: (read) => read(charm),
      hookCommands: () => Promise.reject(new Error('a pod cannot reach this machine')),
      runCommands: async ({ unit }, stdio) => {
        await stdio.write('stdout', Buffer.from(`ran for ${unit}`));
        return 0;
      },
      log: (_, message) => void logged.push(message),
    };
    const remote = await startRemote(options, stop.signal);
    async function run(line: string, signal = never) {
      const [stdio, env] = [new OutputTail(), { JUJU_CONTEXT_ID: 'c', WORD: 'a "b"' }];
      return { code: await remote.run('web/0', { command: ['sh', '-c', line], env, stdio }, signal), ...stdio.text() };
    }
    const runs = () => expect.poll(async () => (await run('true')).code, PATIENTLY).toBe(0);
    return { remote, run, runs };
  }

  const createPod = () =>
    kubectl.apply(
      pod('web-0', inject(sleeper(IMAGES.toolbox), podInitContainer(agentImage(LOCAL_REPOSITORY))), {
        labels: { 'app.kubernetes.io/name': 'web' },
        annotations: { 'unit.juju.is/id': 'web/0' },
      }),
    );

  /** juju-exec with the pod's own files, but on this machine, since a pod cannot reach it. */
  async function jujuExecOfPod() {
    const folder = temporaryFolder();
    const tools = await linkJujud(folder, 'juju-exec');
    for (const name of ['ca.crt', 'operator-client.yaml']) {
      const path = `agents/unit-web-0/${name}`;
      writeFiles(folder, { [path]: await shell(`cat /var/lib/juju/${path}`, { pod: 'web-0' }) });
    }
    return () => new Started([join(tools, 'juju-exec'), 'true'], { JUJU_DATA_DIR: folder }).done;
  }

  test('is not initialised while the fault switch is on, and is once it is off', async () => {
    mkdirSync(charm);
    writeFiles(charm, { dispatch: '#!/bin/sh\necho first charm\n' });
    writeFiles(dataDir, { 'wrench/exec': 'retryable-error\n' });
    const { run, runs } = await startOperator();
    await createPod();
    await expect.poll(() => logged.at(-1), PATIENTLY).toMatch(/^Cannot initialise web\/0 .*fault switch/);
    expect(logged.slice(0, 3).map((line) => line.includes('again'))).toEqual([true, true, false]);
    await expect(run('true')).rejects.toThrow('web/0 has no running workload container');

    rmSync(join(dataDir, 'wrench'), { recursive: true });
    await runs();
    expect((await run('./dispatch')).stdout).toBe('first charm\n');
    expect(readdirSync(tmpdir()).filter((name) => name.startsWith('unit-web-0'))).toEqual([]);
  });

  test('runs commands in its charm folder, with its tools, and moves files', async () => {
    const { remote, run } = await startOperator();
    expect(await run('pwd; echo "$WORD"; which is-leader; stat -c %a ../operator-client.yaml >&2; exit 5')).toEqual({
      code: 5,
      stdout: '/var/lib/juju/agents/unit-web-0/charm\na "b"\n/var/lib/juju/tools/unit-web-0/is-leader\n',
      stderr: '600\n',
    });
    expect(await remote.run('web/0', { command: ['absent'], env: {}, stdio: new OutputTail() }, never)).toBe(127);
    const bytes = randomBytes(300_000);
    expect(await remote.readFile('web/0', 'state', never)).toBeUndefined();
    await remote.writeFile('web/0', 'state', bytes, never);
    expect((await remote.readFile('web/0', 'state', never))?.equals(bytes)).toBe(true);
  });

  test('ends a cancelled command, even one that ignores SIGTERM', async () => {
    const { run } = await startOperator();
    const cancel = new AbortController();
    const running = run('trap "" TERM; sleep 702 & sleep 702', cancel.signal);
    const sleepers = () => shell('ps -o args | grep -c "^[a-z]* 702"', { pod: 'web-0' });
    await expect.poll(sleepers, PATIENTLY).toBe('2');
    cancel.abort(new Error('enough'));
    await expect(running).rejects.toThrow('enough');
    expect(await sleepers()).toBe('0');
  });

  test('keeps its token under a new operator, and a pod that replaces it gets the charm again and a new token', async () => {
    const { run, runs } = await startOperator();
    const old = await jujuExecOfPod();
    expect(await old()).toMatchObject({ code: 0, stdout: 'ran for web/0' });

    writeFiles(charm, { dispatch: '#!/bin/sh\necho second charm\n' });
    await kubectl('delete', 'pod', 'web-0');
    await createPod();
    await runs();
    expect((await run('./dispatch')).stdout).toBe('second charm\n');
    expect((await old()).stderr).toContain('permission denied');
    expect((await (await jujuExecOfPod())()).code).toBe(0);
  });
});
