// A real API server with no nodes, reached only through kubeconfigs, as somebody else's cluster would be.
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { Kube } from '../../../shared/node/kube/client.ts';
import { connectWithKubeconfig } from '../../../shared/node/kube/load-kubeconfig.ts';
import { CONFIG_MAP, reference } from '../../../shared/node/kube/objects.ts';
import { DEFAULT_CLASS, STORAGE_CLASS } from '../../../shared/node/kube/volumes.ts';
import { watchKind } from '../../../shared/node/kube/watch.ts';
import { Transaction } from '../../../electron/engine/models/transaction.ts';
import { contentsOf, namespaceWith } from '../../support/models/cluster-contents.ts';
import { TestHome } from '../../support/home.ts';
import { REGISTRY_LOGIN, startRegistry } from '../../support/models/registry.ts';
import { startAlias, startFaultyRelay, startHttpProxy, startSocksProxy } from '../../support/relays.ts';

const owner = new TestHome();
/** Knows nothing of the cluster. */
const home = new TestHome();
const kubectl = owner.kubectl('theirs');
const SOON = { timeout: 60_000 };
const IMAGES = ['--image-repository', 'localhost/team', '--no-push'];
let cluster: any, admin: any, kube: Kube, token: string, adminFile: string;

function write(name: string, content: string | Buffer) {
  mkdirSync(dirname(home.file(name)), { recursive: true });
  return home.file(name, content);
}

function script(name: string, body: string) {
  const path = write(name, `#!/bin/sh\n${body}\n`);
  chmodSync(path, 0o755);
  return path;
}

function kubeconfig(name: string, parts: { cluster?: object; user?: object } = {}) {
  return write(
    name,
    stringify({
      'current-context': 'x',
      contexts: [{ name: 'x', context: { cluster: 'c', user: 'u' } }],
      clusters: [{ name: 'c', cluster: parts.cluster ?? cluster }],
      users: [{ name: 'u', user: parts.user ?? admin }],
    }),
  );
}

function useEnvironment(changes: NodeJS.ProcessEnv) {
  const before = { ...home.env };
  Object.assign(home.env, changes);
  onTestFinished(() => Object.keys(changes).forEach((name) => (home.env[name] = before[name])));
}

async function failureOf(...args: string[]) {
  const { code, result } = await home.run('--json', ...args);
  return { exit: code, ...result.error };
}

/** Both kubectl and Slipway get through with it. */
async function expectToConnect(file: string) {
  await home.kubectl(file)('get', 'namespace', 'default');
  expect((await home.ok('model', 'list', '--kubeconfig', file)).models).toEqual([]);
}

async function whoAmI(client: Kube) {
  const body = { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' };
  return (await client.request<any>('/apis/authentication.k8s.io/v1/selfsubjectreviews', { method: 'POST', body }))
    .status.userInfo;
}

const plugin = (command: string, more = {}) => ({
  exec: { apiVersion: 'client.authentication.k8s.io/v1', interactiveMode: 'Never', command, ...more },
});
const credential = (status: object) =>
  JSON.stringify({ apiVersion: 'client.authentication.k8s.io/v1', kind: 'ExecCredential', status });

beforeAll(async () => {
  await owner.ok('cluster', 'create', 'theirs', '--set', 'workers=0');
  const config = parse(readFileSync(owner.inCluster('theirs', 'kubeconfig'), 'utf8'));
  [cluster, admin] = [config.clusters[0].cluster, config.users[0].user];
  adminFile = kubeconfig('admin');
  kube = await connectWithKubeconfig(adminFile);
  await kubectl('create', 'serviceaccount', 'robot');
  await kubectl('create', 'clusterrolebinding', 'robot', '--clusterrole=view', '--serviceaccount=default:robot');
  token = (await kubectl('create', 'token', 'robot')).trim();
});

afterAll(async () => {
  await home[Symbol.asyncDispose]();
  await owner[Symbol.asyncDispose]();
});

describe('kubeconfigs', () => {
  test('the files of KUBECONFIG are merged, the first to define a name wins, and paths start at their own file', async () => {
    const decoded = (data: string) => Buffer.from(data, 'base64');
    write('one/pki/ca.pem', decoded(cluster['certificate-authority-data']));
    write('two/me.crt', decoded(admin['client-certificate-data']));
    write('me.key', decoded(admin['client-key-data']));
    const first = write(
      'one/config',
      stringify({
        clusters: [{ name: 'c', cluster: { server: cluster.server, 'certificate-authority': 'pki/ca.pem' } }],
      }),
    );
    const second = kubeconfig('two/config', {
      cluster: { server: `${cluster.server}/loses`, 'tls-server-name': 'loses' },
      user: { 'client-certificate': './me.crt', 'client-key': '../me.key' },
    });
    const third = write(
      'three',
      stringify({ 'current-context': 'y', contexts: [{ name: 'y', context: { cluster: 'none' } }] }),
    );
    useEnvironment({ KUBECONFIG: [first, home.file('missing'), '', second, third].join(':') });

    expect((await home.ok('model', 'list')).models).toEqual([]);
    expect((await home.ok('contexts')).contexts).toEqual([
      { name: 'x', server: cluster.server, current: true },
      { name: 'y', server: '', current: false },
    ]);
    expect(await failureOf('model', 'list', '--context', 'y')).toMatchObject({
      exit: 2,
      message: expect.stringContaining('the cluster "none"'),
    });
    expect(await failureOf('model', 'list', '--kubeconfig', first)).toMatchObject({
      exit: 2,
      message: expect.stringContaining('no current context'),
    });
  });

  test('with nothing named, it is ~/.kube/config', async () => {
    kubeconfig('user/.kube/config');
    useEnvironment({ KUBECONFIG: undefined, HOME: home.file('user') });
    expect((await home.ok('model', 'list')).models).toEqual([]);
  });

  test('tls-server-name decides which name the certificate must have', async () => {
    using alias = await startAlias(cluster.server);
    const elsewhere = { ...cluster, server: `https://${alias.address}` };
    const refused = await failureOf('model', 'list', '--kubeconfig', kubeconfig('alias', { cluster: elsewhere }));
    expect(refused.message).toContain('does not match');
    for (const name of ['kubernetes', '127.0.0.1'])
      await expectToConnect(kubeconfig('named', { cluster: { ...elsewhere, 'tls-server-name': name } }));
  });

  test('an unknown authority is refused unless the kubeconfig says not to check', async () => {
    const unknown = await connectWithKubeconfig(kubeconfig('unknown', { cluster: { server: cluster.server } }));
    await expect(whoAmI(unknown)).rejects.toThrow(/certificate/);
    await expectToConnect(
      kubeconfig('insecure', { cluster: { server: cluster.server, 'insecure-skip-tls-verify': true } }),
    );
  });

  test('proxy-url leads through an HTTP proxy with a login, or a SOCKS one', async () => {
    using alias = await startAlias(cluster.server);
    using http = await startHttpProxy(cluster.server);
    using socks = await startSocksProxy(cluster.server);
    const through = (proxy: string) =>
      kubeconfig('proxied', {
        cluster: {
          ...cluster,
          server: `https://${alias.address}`,
          'tls-server-name': 'kubernetes',
          'proxy-url': proxy,
        },
      });

    await home.ok('model', 'list', '--kubeconfig', through(`http://ann:p%40ss@${http.address}`));
    expect(new Set(http.asked)).toEqual(new Set([alias.address]));
    await home.ok('model', 'list', '--kubeconfig', through(`socks5://${socks.address}`));
    expect(new Set(socks.askedPorts)).toEqual(new Set([Number(alias.address.split(':')[1])]));

    const { message } = await failureOf('model', 'list', '--kubeconfig', through(`http://ann:hunter2@${http.address}`));
    expect(message).toContain('407');
    expect(message).not.toContain('hunter2');
  });

  test('a token, a token file and impersonation say who the user is', async () => {
    const as = async (user: object) => whoAmI(await connectWithKubeconfig(kubeconfig('who', { user })));
    write('token', `${token}\n`);
    expect((await as({ token })).username).toBe('system:serviceaccount:default:robot');
    expect((await as({ tokenFile: 'token' })).username).toBe('system:serviceaccount:default:robot');
    expect(await as({ ...admin, as: 'ann', 'as-groups': ['a', 'b'] })).toMatchObject({
      username: 'ann',
      groups: ['a', 'b', 'system:authenticated'],
    });
    await expect(as({ token: 'expired' })).rejects.toThrow('does not accept the credentials');
  });

  test('a plugin beside the kubeconfig gets its arguments, variables and cluster, and runs once', async () => {
    const calls = home.file('calls');
    script(
      'plugged/bin/login',
      `printf '%s\\n' "$1|$TEAM|$KUBERNETES_EXEC_INFO" >> '${calls}'\necho '${credential({ token })}'`,
    );
    const user = plugin('./bin/login', {
      args: ['a b'],
      env: [{ name: 'TEAM', value: '$blue' }],
      provideClusterInfo: true,
    });
    await expectToConnect(kubeconfig('plugged/config', { user }));
    const [kubectls, ...ours] = readFileSync(calls, 'utf8')
      .trim()
      .split(/\n+/)
      .map((line) => line.split('|'));
    expect(ours).toHaveLength(1);
    expect(ours[0].slice(0, 2)).toEqual(['a b', '$blue']);
    expect(JSON.parse(kubectls[2])).toMatchObject(JSON.parse(ours[0][2]));
  });

  test('a plugin is run again when its credential has expired or is rejected, and may give a certificate', async () => {
    const answer = write('answer', credential({ token, expirationTimestamp: '2001-01-01T00:00:00Z' }));
    const client = await connectWithKubeconfig(kubeconfig('again', { user: plugin('cat', { args: [answer] }) }));
    expect((await whoAmI(client)).username).toContain('robot');
    writeFileSync(answer, credential({ token: 'revoked' }));
    await expect(whoAmI(client)).rejects.toThrow('does not accept');
    writeFileSync(
      answer,
      credential({
        clientCertificateData: atob(admin['client-certificate-data']),
        clientKeyData: atob(admin['client-key-data']),
      }),
    );
    expect((await whoAmI(client)).username).toBe((await whoAmI(kube)).username);
  });

  test("started from a desktop, it finds a plugin and the plugin's helper on the PATH of the user's shell", async () => {
    script('desktop/tools/cloud-login', 'exec cloud-helper');
    script('desktop/tools/cloud-helper', `echo '${credential({ token })}'`);
    write('desktop/.profile', 'printf "Welcome"\nPATH="$HOME/tools:$PATH"\n');
    useEnvironment({ PATH: '/usr/bin:/bin', HOME: home.file('desktop'), SHELL: '/bin/sh', TERM: undefined });
    await home.ok('model', 'list', '--kubeconfig', kubeconfig('bare', { user: plugin('cloud-login') }));

    const absent = kubeconfig('absent', { user: plugin('other-login', { installHint: 'Ask IT for other-login.' }) });
    expect(await failureOf('model', 'list', '--kubeconfig', absent)).toMatchObject({
      message: expect.stringContaining('"other-login" was not found'),
      remedy: 'Ask IT for other-login.',
    });
  });

  test("a plugin's failure comes with its last lines, and never with its output", async () => {
    const failing = kubeconfig('failing', {
      user: plugin(script('fails', 'echo half-a-token; echo Session expired >&2; exit 3')),
    });
    const failure = await failureOf('model', 'list', '--kubeconfig', failing);
    expect(failure).toMatchObject({
      exit: 1,
      message: expect.stringContaining('exited with code 3'),
      logTail: ['Session expired'],
    });
    expect(JSON.stringify(failure)).not.toContain('half-a-token');
  });
});

describe('a watch', () => {
  // A kind that is younger than the cluster, so that there are versions of which the server has no history.
  const NOTE = { apiVersion: 'example.test/v1', kind: 'Note' };
  beforeAll(async () => {
    const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }];
    await kubectl.apply({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'notes.example.test' },
      spec: { group: 'example.test', scope: 'Namespaced', names: { kind: 'Note', plural: 'notes' }, versions },
    });
    await vi.waitFor(() => kube.list(NOTE), SOON);
  });

  async function watched(namespace: string) {
    await kube.create(namespaceWith(namespace, {}));
    const note = (name: string) => ({ ...NOTE, metadata: { name, namespace, labels: { seen: 'yes' } } });
    for (const name of ['goes', 'stays']) await kube.create(note(name));
    const relay = await startFaultyRelay(kube);
    const stop = new AbortController();
    onTestFinished(() => (stop.abort(), relay[Symbol.dispose]()));
    const seen = { names: [] as string[], problems: [] as string[], paths: [] as string[] };
    relay.faults.before = (_, path) => void seen.paths.push(path);
    const client = await connectWithKubeconfig(
      kubeconfig('relayed', { cluster: { server: `http://${relay.address}` } }),
    );
    const request = {
      ...NOTE,
      namespace,
      labelSelector: 'seen=yes',
      renewSeconds: 2,
      onProblem: (problem: string) => seen.problems.push(problem),
    };
    watchKind(client, request, (objects) => (seen.names = objects.map(({ metadata }) => metadata.name)), stop.signal);
    await expect.poll(() => seen.names, SOON).toEqual(['goes', 'stays']);
    return {
      relay,
      seen,
      remove: () => kube.delete(note('goes')),
      removed: () => expect.poll(() => seen.names, SOON).toEqual(['stays']),
    };
  }

  test('is renewed from where it was', async () => {
    const { seen, remove, removed } = await watched('renewed');
    await expect.poll(() => seen.paths.slice(-2).filter((path) => path.includes('watch=true')), SOON).toHaveLength(2);
    await remove();
    await removed();
  });

  test('notices silence, and finds what was deleted meanwhile', async () => {
    const { relay, seen, remove, removed } = await watched('silence');
    relay.faults.silent = true;
    await remove();
    await expect.poll(() => seen.problems.join(), SOON).toContain('stopped answering');
    expect(seen.names).toContain('goes');
    relay.faults.silent = false;
    await removed();
  });

  test('finds what was deleted while it was disconnected', async () => {
    const { relay, seen, remove, removed } = await watched('disconnect');
    relay.faults.loseAnswer = () => true;
    relay.disconnect();
    await remove();
    await expect.poll(() => seen.problems.join(), SOON).toContain('Cannot reach');
    relay.faults.loseAnswer = undefined;
    await removed();
  });

  test('lists again after 410 Gone', async () => {
    const { relay, remove, removed } = await watched('gone');
    // Between two requests, so that only a new list can tell of it.
    relay.faults.before = async (_, path) => {
      if (!path.includes('watch=true')) return path;
      await remove();
      return path.replace(/resourceVersion=\d+/, 'resourceVersion=1');
    };
    await removed();
    expect(relay.answers.join()).toContain('"code":410');
  });
});

describe('model add', () => {
  const add = (model: string, file = adminFile, ...more: string[]) =>
    home.start('--json', 'model', 'add', model, '--kubeconfig', file, ...IMAGES, ...more);

  test('needs a repository', async () => {
    expect(await failureOf('model', 'add', 'bare', '--kubeconfig', adminFile)).toMatchObject({
      exit: 2,
      code: 'repository-needed',
    });
    expect(await contentsOf(kubectl, 'bare')).toEqual({});
  });

  test('is refused at once until the cluster has a StorageClass for it', async () => {
    const refusal = async (...more: string[]) => (await add('bare', adminFile, ...more).done).result.error;
    const storageClass = { ...STORAGE_CLASS, metadata: { name: 'fast' }, provisioner: 'example.test/disks' };
    expect(await refusal()).toMatchObject({ code: 'invalid-storage', remedy: expect.stringContaining('CSI driver') });
    await kube.create(storageClass);
    expect((await refusal()).remedy).toContain('--storage-class with one of: fast');
    expect((await refusal('--storage-class', 'fats')).message).toContain('no StorageClass "fats"');
    expect(await contentsOf(kubectl, 'bare')).toEqual({});
    await kube.patch(storageClass, { metadata: { annotations: { [DEFAULT_CLASS]: 'true' } } });
  });

  test("shows the server's address first, and lists all the rights that are missing", async () => {
    const { code, events, result } = await add('denied', kubeconfig('viewer', { user: { token } })).done;
    expect(events[0].step.title).toContain(cluster.server);
    expect([code, result.error.code]).toEqual([1, 'missing-rights']);
    expect(result.error.message).toContain('create, patch, delete: namespaces cluster-wide');
    expect(result.error.message).toContain('get, create, patch, update, delete: secrets in namespace denied');
    expect(result.error.message).toContain('pods/exec in namespace denied');
    expect(result.error.message).toContain('"juju-model-admission-denied"');
    expect(await contentsOf(kubectl, 'denied')).toEqual({});
  });

  const rbac = 'rbac.authorization.k8s.io/v1';
  test.for([
    ['plain', { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'plain' } }],
    [
      'role',
      {
        apiVersion: rbac,
        kind: 'ClusterRole',
        metadata: { name: 'role-modeloperator', labels: { 'app.kubernetes.io/managed-by': 'juju' } },
      },
    ],
    [
      'twin',
      {
        apiVersion: rbac,
        kind: 'ClusterRole',
        metadata: {
          name: 'twin-modeloperator',
          labels: { 'slipway.io/made-by': 'slipway', 'slipway.io/model': 'another' },
        },
      },
    ],
    [
      'hooked',
      {
        apiVersion: 'admissionregistration.k8s.io/v1',
        kind: 'MutatingWebhookConfiguration',
        metadata: { name: 'juju-model-admission-hooked' },
      },
    ],
  ] as const)("refuses a stranger's object of the same name: %s", async ([model, stranger]) => {
    await kube.create(stranger);
    const before = await contentsOf(kubectl, model, { versions: true });
    const { result } = await add(model).done;
    expect(result.error).toMatchObject({
      code: 'not-ours',
      message: expect.stringContaining(`${stranger.kind} "${stranger.metadata.name}"`),
    });
    expect(await contentsOf(kubectl, model, { versions: true })).toEqual(before);
  });

  test('a failure at any object leaves nothing, even when that object was made and only the answer was lost', async () => {
    await kube.create(namespaceWith('undone', { 'model.juju.is/name': 'undone' }));
    const before = await contentsOf(kubectl, 'undone', { versions: true });
    using relay = await startFaultyRelay(kube);
    const file = kubeconfig('lossy', { cluster: { server: `http://${relay.address}` } });
    const failedAt: string[] = [];
    while (!failedAt.at(-1)?.includes('Deployment')) {
      let writes = 0;
      relay.faults.loseAnswer = (method) => method === 'PATCH' && writes++ === failedAt.length;
      failedAt.push((await add('undone', file).done).result.error.message);
      expect(await contentsOf(kubectl, 'undone', { versions: true })).toEqual(before);
    }
    expect(new Set(failedAt).size).toBe(15);
  });

  test('pushes to a private repository given its password, and what a killed run leaves can be removed', async () => {
    await using registry = await startRegistry(home.folder);
    const { username, password } = REGISTRY_LOGIN;
    const repository = ['--image-repository', `${registry.host}/team`, '--registry-username', username];
    const args = ['model', 'add', 'pushed', '--kubeconfig', adminFile, ...repository];
    useEnvironment({ SLIPWAY_REGISTRY_PASSWORD: 'wrong' });
    expect(await failureOf(...args)).toMatchObject({ exit: 1, step: 'Provide the images' });
    expect(await contentsOf(kubectl, 'pushed')).toEqual({});

    home.env.SLIPWAY_REGISTRY_PASSWORD = password;
    const run = home.start('--json', ...args);
    await run.untilStep('operator');
    await run.signal('SIGKILL');
    const contents = await contentsOf(kubectl, 'pushed');
    const { auths } = JSON.parse(
      Buffer.from(contents['Secret/juju-image-pull-secret'].data['.dockerconfigjson'], 'base64').toString(),
    );
    const [name, tag] = contents['Deployment/modeloperator'].spec.template.spec.containers[0].image
      .slice(registry.host.length)
      .split(':');
    const tags = await fetch(`http://${registry.host}/v2${name}/tags/list`, {
      headers: { authorization: `Basic ${auths[registry.host].auth}` },
    });
    expect(await tags.json()).toMatchObject({ tags: [tag] });
    await home.ok('model', 'remove', 'pushed', '--kubeconfig', adminFile, '--yes');
    expect(await contentsOf(kubectl, 'pushed')).toEqual({});
  });

  test('an interrupt takes back everything, the namespace included', async () => {
    const run = add('halted');
    await run.untilStep('operator');
    expect((await run.signal('SIGINT')).code).toBe(130);
    expect(await contentsOf(kubectl, 'halted')).toEqual({});
  });

  test("a stranger's object that appears at the last moment is not overwritten", async () => {
    using relay = await startFaultyRelay(kube);
    const object = reference(CONFIG_MAP, 'raced', 'default');
    relay.faults.before = async (method) => void (method === 'PATCH' && (await kube.createIfAbsent(object)));
    const client = new Kube({ server: `http://${relay.address}`, requestOptions: () => Promise.resolve({}) });
    {
      await using transaction = new Transaction(client, { owner: 'us' });
      await expect(transaction.ensure(object)).rejects.toThrow('has another owner');
    }
    expect((await kube.find(object))?.metadata).not.toHaveProperty('labels');
  });

  test("a real Juju's model is listed, and neither taken over nor removed", async () => {
    const labels = { 'juju-modeloperator': 'modeloperator' };
    const container = {
      name: 'juju-operator',
      image: 'localhost/juju/jujud-operator:2.8.1',
      args: ['-c', 'jujud model --model-uuid=0a-1b'],
    };
    await kubectl.apply(namespaceWith('real', { 'juju-model': 'real' }), {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'modeloperator', namespace: 'real', labels },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [container] } },
      },
    });
    expect((await home.ok('model', 'list', '--kubeconfig', adminFile)).models).toMatchObject([
      { name: 'real', uuid: '0a-1b', madeBy: 'juju', legacyLabels: true, version: '2.8.1' },
    ]);
    expect((await add('real').done).result.error.code).toBe('not-ours');
    expect(await failureOf('model', 'remove', 'real', '--kubeconfig', adminFile, '--yes')).toMatchObject({
      exit: 2,
      code: 'juju-model',
    });
  });
});
