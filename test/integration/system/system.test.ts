import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { KUBERNETES_VERSION } from '../../../electron/engine/components/index.ts';
import { CLUSTER } from '../../../shared/node/kube/cluster-api.ts';
import { reference, SECRET } from '../../../shared/node/kube/objects.ts';
import { localCrds } from '../../../electron/engine/platforms/local/crds.ts';
import type { ControllerSpec } from '../../../electron/engine/system/controller-spec.ts';
import { managerController } from '../../../electron/engine/system/manager-controller.ts';
import { System } from '../../../electron/engine/system/system.ts';
import type { ProcessHealth } from '../../../shared/common/runs.ts';
import { TestHome } from '../../support/home.ts';
import { commandLineOf, environmentOf } from '../../support/processes.ts';

const NEVER = new AbortController().signal;
const PATIENT = { timeout: 90_000 };
const CRD = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };

function systemOf(controllers: (home: TestHome) => ControllerSpec[]) {
  const home = new TestHome();
  const reports: ProcessHealth[] = [];
  const failures: any[] = [];
  const folder = join(home.path, 'system');
  const system = new System({
    folder,
    controllers: controllers(home),
    log: () => {},
    health: (health) => reports.push(health),
    onFailure: (error) => failures.push(error),
  });
  onTestFinished(async () => {
    await system.teardown();
    await home[Symbol.asyncDispose]();
  });
  return {
    system,
    home,
    folder,
    reports,
    failures,
    latest: (name: string) => reports.findLast((one) => one.name === name)!,
  };
}

const script = (name: string, text: string, more: Partial<ControllerSpec> = {}): ControllerSpec => ({
  name,
  program: '/bin/sh',
  args: ['-c', text],
  ...more,
});

const cluster = (name: string, spec: object) => ({ ...CLUSTER, metadata: { name, namespace: 'default' }, spec });
const VALID = { infrastructureRef: { apiGroup: 'infrastructure.cluster.x-k8s.io', kind: 'LocalCluster', name: 'x' } };

test('core’s webhooks work, data outlasts a restart, and teardown leaves only the data', async () => {
  // Converting a Cluster looks up the CRD that it refers to.
  const crdsOnly = script('crds', 'exec sleep 600', { manifests: [localCrds(KUBERNETES_VERSION)] });
  const { system, home, folder, reports } = systemOf(() => [managerController('cluster-api'), crdsOnly]);
  await system.teardown();
  expect([system.state, existsSync(folder)]).toEqual(['stopped', false]);

  const running = system.run(NEVER);
  expect(system.state).toBe('starting');
  await running;
  expect(system.state).toBe('running');
  // The API server records who wrote an object, and nobody wrote this one through it.
  const clusterCrd = reference(CRD, 'clusters.cluster.x-k8s.io');
  const preloaded: any = await system.client.find(clusterCrd);
  expect(preloaded.metadata.managedFields).toBeUndefined();
  expect(await home.kubectl(system.kubeconfig)('explain', 'cluster.spec.paused')).toContain('prevent controllers');
  const invalid = { ...VALID, clusterNetwork: { pods: { cidrBlocks: ['not a range'] } } };
  await expect(system.client.apply(cluster('bad', invalid))).rejects.toThrow('admission webhook');
  await system.client.apply(cluster('kept', { ...VALID, paused: true }));
  const secret = { ...reference(SECRET, 'keys', 'default'), stringData: { password: 'canary-in-a-secret' } };
  await system.client.apply(secret);
  await system.client.apply({
    ...reference({ apiVersion: 'v1', kind: 'ConfigMap' }, 'open', 'default'),
    data: { a: 'canary-in-the-open' },
  });

  reports.length = 0;
  const stopping = [system.teardown(), system.teardown()];
  expect(system.state).toBe('stopping');
  await Promise.all(stopping);
  await system.teardown();
  expect(reports.filter(({ name }) => name !== 'crds').map(({ name, state }) => `${name} ${state}`)).toEqual([
    'cluster-api stopped',
    'kube-apiserver stopped',
    'etcd stopped',
  ]);
  expect([system.state, home.processes(), readdirSync(folder)]).toEqual(['stopped', [], ['encryption.json', 'etcd']]);
  expect(() => system.client).toThrow('stopped');
  const database = readFileSync(join(folder, 'etcd/member/snap/db'), 'latin1');
  expect([database.includes('canary-in-the-open'), database.includes('canary-in-a-secret')]).toEqual([true, false]);

  // Reading at the old version needs the conversion webhook, on this run's port and certificate.
  await system.run(NEVER);
  const converted: any = await system.client.find(
    reference({ ...CLUSTER, apiVersion: 'cluster.x-k8s.io/v1beta1' }, 'kept', 'default'),
  );
  expect(converted.spec.paused).toBe(true);
  const updated: any = await system.client.find(clusterCrd);
  expect([updated.metadata.uid, updated.metadata.generation]).toEqual([preloaded.metadata.uid, 1]);
  expect(updated.status).toEqual(preloaded.status);
  expect(((await system.client.find(secret)) as any).data.password).toBe(btoa('canary-in-a-secret'));
});

test('a CRD that has changed goes through the API server, which refuses to strand stored objects', async () => {
  let names = ['v1'];
  const widgets = async () => [
    {
      ...CRD,
      metadata: { name: 'widgets.example.test' },
      spec: {
        group: 'example.test',
        scope: 'Cluster',
        names: { plural: 'widgets', singular: 'widget', kind: 'Widget', listKind: 'WidgetList' },
        versions: names.map((name, index) => {
          return { name, served: true, storage: index === 0, schema: { openAPIV3Schema: { type: 'object' } } };
        }),
      },
    },
  ];
  const { system } = systemOf(() => [script('crds', 'exec sleep 600', { manifests: [widgets], hasPinnedCrds: true })]);
  async function runWith(...versions: string[]) {
    names = versions;
    await system.run(NEVER);
    const { metadata, status }: any = await system.client.find(reference(CRD, 'widgets.example.test'));
    await system.teardown();
    return [metadata.generation, status.storedVersions];
  }
  expect(await runWith('v1')).toEqual([1, ['v1']]);
  expect(await runWith('v2', 'v1')).toEqual([2, ['v1', 'v2']]);
  expect(await runWith('v2', 'v1')).toEqual([2, ['v1', 'v2']]);
  await expect(runWith('v2')).rejects.toThrow('storedVersions');
});

// What stands on a killed server may exit too, so only that server's own restart is counted.
test.each(['etcd', 'kube-apiserver'])('the system serves again after %s dies', async (name) => {
  const { system, latest, failures } = systemOf(() => [managerController('cluster-api')]);
  await system.run(NEVER);
  process.kill(latest(name).pid!, 'SIGKILL');
  await expect.poll(() => latest(name), PATIENT).toMatchObject({ state: 'healthy', restarts: 1 });
  await expect.poll(() => system.client.apply(cluster('after', VALID)), PATIENT).toMatchObject({ kind: 'Cluster' });
  expect(failures).toEqual([]);
});

test('a controller that dies is restarted, and one that keeps dying fails with its last lines', async () => {
  const { system, latest, reports, failures } = systemOf(() => [managerController('cluster-api')]);
  await system.run(NEVER);
  for (let deaths = 1; deaths <= 4; deaths++) {
    process.kill(latest('cluster-api').pid!, 'SIGKILL');
    await expect.poll(() => latest('cluster-api'), PATIENT).toMatchObject({ state: 'healthy', restarts: deaths });
  }
  expect(reports).toContainEqual({
    name: 'cluster-api',
    state: 'restarting',
    restarts: 1,
    detail: 'It was killed by SIGKILL.',
  });
  await expect.poll(() => system.client.apply(cluster('after', VALID)), PATIENT).toMatchObject({ kind: 'Cluster' });
  expect(failures).toEqual([]);

  process.kill(latest('cluster-api').pid!, 'SIGKILL');
  await expect.poll(() => failures, PATIENT).toMatchObject([{ code: 'process-failed' }]);
  expect(failures[0].message).toContain('cluster-api keeps failing');
  expect(failures[0].logTail.join('\n')).toMatch(/\.go:\d+\]/);
});

test('a start that fails halfway stops all that it started', async () => {
  const { system, home, folder, latest } = systemOf(() => [
    script('steady', 'exec sleep 600'),
    script('broken', 'echo "no credentials found" >&2; exit 3'),
  ]);
  await expect(system.run(NEVER)).rejects.toMatchObject({
    message: expect.stringContaining('broken keeps failing: it exited with code 3'),
    logTail: ['no credentials found'],
  });
  expect(['steady', 'kube-apiserver', 'etcd'].map((name) => latest(name).state)).toEqual([
    'stopped',
    'stopped',
    'stopped',
  ]);
  expect([system.state, home.processes(), existsSync(join(folder, 'tmp'))]).toEqual(['stopped', [], false]);
});

test('teardown during a start ends it', async () => {
  const { system, home, reports } = systemOf(() => [managerController('cluster-api')]);
  const outcome = system.run(NEVER).catch((error) => error.message);
  await expect.poll(() => reports.some(({ name }) => name === 'kube-apiserver'), PATIENT).toBe(true);
  await system.teardown();
  expect([await outcome, system.state, home.processes()]).toEqual([
    expect.stringContaining('torn down'),
    'stopped',
    [],
  ]);
});

test.each(['health-addr', 'webhook-port'])('a stranger on the chosen %s is never taken for ours', async (flag) => {
  const core = managerController('cluster-api');
  // Holds the real manager back until the stranger has its port.
  const gate = 'while [ ! -e "$GO" ]; do sleep 0.05; done; exec "$@"';
  const program = await (core.program as any)(NEVER);
  const { system, home, latest } = systemOf((made) => [
    { ...core, program: '/bin/sh', args: ['-c', gate, 'gate', program, ...core.args], env: { GO: made.file('go') } },
  ]);
  const portNow = () =>
    new RegExp(`--${flag}=(?:127.0.0.1:)?(\\d+)`).exec(commandLineOf(latest('cluster-api')?.pid ?? 0))?.[1];
  const running = system.run(NEVER);
  await expect.poll(portNow, PATIENT).toBeDefined();
  const stolen = portNow();
  const stranger = createServer((_request, response) => response.end('ok')).listen(Number(stolen), '127.0.0.1');
  onTestFinished(() => void stranger.close());
  await expect(Promise.race([running, new Promise((resolve) => setTimeout(resolve, 4000, 'waiting'))])).resolves.toBe(
    'waiting',
  );

  home.file('go', '');
  await running;
  expect(portNow()).not.toBe(stolen);
  expect(latest('cluster-api')).toMatchObject({ state: 'healthy', restarts: 0 });
  expect(await system.client.apply(cluster('through-the-webhook', VALID))).toMatchObject({ kind: 'Cluster' });
});

test('controllers start together, each with its own credentials, and the later definition wins', async () => {
  const widgets = (by: string) => ({
    ...CRD,
    metadata: { name: 'widgets.test.slipway.io', labels: { by } },
    spec: {
      group: 'test.slipway.io',
      scope: 'Cluster',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
      conversion: {
        strategy: 'Webhook',
        webhook: { conversionReviewVersions: ['v1'], clientConfig: { service: { path: '/c' } } },
      },
    },
  });
  const ignored = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'in-cluster-only' } };
  // Each answers only once the other has begun, so starting them in turn would never end.
  const meeting = `const [address, mine, theirs] = process.argv.slice(1), fs = require('fs'); fs.writeFileSync(mine, '');
    require('http').createServer((q, r) => r.writeHead(fs.existsSync(theirs) ? 200 : 503).end()).listen(address.split(':')[1], '127.0.0.1')`;
  process.env.AWS_SECRET_ACCESS_KEY = 'the user’s own';
  onTestFinished(() => void delete process.env.AWS_SECRET_ACCESS_KEY);
  const { system, home, latest } = systemOf((made) =>
    [
      ['first', 'second'],
      ['second', 'first'],
    ].map(([name, other]) => ({
      name,
      program: process.execPath,
      args: ['-e', meeting, '{{healthAddress}}', name, other],
      env: { PORT: '{{webhookPort}}', CERTS: '{{certDir}}' },
      cwd: made.file(''),
      health: 'http://{{healthAddress}}/',
      manifests: [made.file(`${name}.yaml`, `---\n${stringify(widgets(name))}---\n${stringify(ignored)}---\n`)],
    })),
  );
  await system.run(NEVER);

  const [first, second] = ['first', 'second'].map((name) => environmentOf(latest(name).pid!));
  const installed: any = await system.client.find(widgets(''));
  expect(installed.metadata.labels.by).toBe('second');
  expect(installed.spec.conversion.webhook.clientConfig.url).toBe(`https://127.0.0.1:${second.PORT}/c`);
  expect(await system.client.find(ignored)).toBeUndefined();
  expect(first.AWS_SECRET_ACCESS_KEY).toBeUndefined();
  expect((await home.kubectl(first.KUBECONFIG).json('auth', 'whoami')).status.userInfo.username).toBe('first');
  expect((await home.kubectl(second.KUBECONFIG).json('auth', 'whoami')).status.userInfo.username).toBe('second');
  expect(execFileSync('stat', ['-c', '%a', join(first.CERTS, 'tls.key'), first.KUBECONFIG]).toString()).toBe(
    '600\n600\n',
  );
});
