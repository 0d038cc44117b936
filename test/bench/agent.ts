// A hook command's round trip as a charm sees it, and a large charm's way into a pod beside `kubectl cp`.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { HookListeners } from '../../agent/remote/hook-listeners.ts';
import { serveHookCommands } from '../../agent/remote/hook-protocol.ts';
import { IMAGES } from '../../electron/engine/components/pins.ts';
import { copyToPod } from '../../shared/node/kube/pods/copy.ts';
import { connectTarget } from '../../electron/engine/clusters/target.ts';
import { TestHome } from '../support/home.ts';
import { linkJujud, operatorKeys } from '../support/models/jujud.ts';
import { medianOf, ratioOf, ROUNDS, secondsFor, type Measurement } from './measurement.ts';

const CALLS = 100;
const CHARM_FILES = 500;
const CHARM_BYTES = 50_000_000;

export async function benchAgent(): Promise<Measurement[]> {
  await using home = new TestHome();
  return [...(await hookCommands(home)), ...(await charmCopy(home))];
}

/** Starting the program is included. The answer is a constant, so what a command itself does is not. */
async function hookCommands(home: TestHome): Promise<Measurement[]> {
  const stop = new AbortController();
  const answer = async () => ({ code: 0, stdout: 'true\n', stderr: '' });
  const tools = await linkJujud(home.folder, 'is-leader');
  const socket = `@${home.folder}/agent.socket`;
  await serveHookCommands({ socket }, answer, stop.signal);
  const { caCert, identity } = await operatorKeys('web');
  const { port, token } = await new HookListeners({ identity, host: '127.0.0.1' }, answer, stop.signal).admit(
    'web/0',
    'c',
  );

  async function measure(name: string, connection: object) {
    const env = { JUJU_CONTEXT_ID: 'c', JUJU_UNIT_NAME: 'web/0', ...connection };
    const loop = `i=0; while [ $i -lt ${CALLS} ]; do "$0" --format=json || exit; i=$((i + 1)); done`;
    const calls = () => promisify(execFile)('/bin/sh', ['-c', loop, join(tools, 'is-leader')], { env });
    const samples: number[] = [];
    for (let round = 0; round < ROUNDS; round++) samples.push(((await secondsFor(calls)) * 1000) / CALLS);
    return medianOf(`agent: hook command ${name}`, 'ms', samples, 20);
  }
  try {
    return [
      await measure("over the operator's socket", { JUJU_AGENT_SOCKET_ADDRESS: socket }),
      await measure('over TLS', {
        JUJU_AGENT_SOCKET_NETWORK: 'tcp',
        JUJU_AGENT_SOCKET_ADDRESS: `127.0.0.1:${port}`,
        JUJU_AGENT_TOKEN: token,
        JUJU_AGENT_CA_CERT: home.file('ca.crt', caCert),
      }),
    ];
  } finally {
    stop.abort();
  }
}

async function charmCopy(home: TestHome): Promise<Measurement[]> {
  const source = home.file('charm');
  mkdirSync(source);
  for (let n = 0; n < CHARM_FILES; n++) writeFileSync(join(source, `${n}`), randomBytes(CHARM_BYTES / CHARM_FILES));
  await home.ok('cluster', 'create', 'bench');
  const kubectl = home.kubectl('bench');
  await kubectl('run', 'box', `--image=${IMAGES.toolbox}`, '--', 'sleep', 'inf');
  await kubectl('wait', '--for=condition=Ready', 'pod/box', '--timeout=120s');
  const { kube } = await connectTarget({ kubeconfig: home.inCluster('bench', 'kubeconfig') });
  const box = { namespace: 'default', pod: 'box', container: 'box' };

  const [ours, theirs]: number[][] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const request = { ...box, source, destination: '/tmp/ours' };
    ours.push(await secondsFor(() => copyToPod(kube, request, AbortSignal.timeout(120_000))));
    theirs.push(await secondsFor(() => kubectl('cp', source, 'box:/tmp/theirs')));
    await kubectl('exec', 'box', '--', 'rm', '-r', '/tmp/ours', '/tmp/theirs');
  }
  const copy = medianOf('agent: copy a 50 MB charm into a pod', 's', ours);
  const baseline = medianOf('baseline: kubectl cp', 's', theirs);
  return [copy, baseline, ratioOf(copy, baseline, 1.5)];
}
