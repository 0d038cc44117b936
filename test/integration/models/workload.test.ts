// Pod specs on a real node, with exactly the rights that an operator has.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test, type TestContext } from 'vitest';
import { parse } from 'yaml';
import { parsePodSpec } from '../../../agent/podspec/parse.ts';
import { labelsOf } from '../../../agent/workload/blueprint.ts';
import type { WorkloadState } from '../../../agent/workload/reconcile-pods.ts';
import type { UnitPod } from '../../../agent/workload/unit-pods.ts';
import { startWorkload } from '../../../agent/workload/workload.ts';
import { IMAGES } from '../../../electron/engine/components/pins.ts';
import { connectWithKubeconfig } from '../../../shared/node/kube/load-kubeconfig.ts';
import type { CharmInfo } from '../../../shared/common/models/charm.ts';
import { OPERATOR_RULES, TRUSTED_OPERATOR_RULES } from '../../../shared/node/juju/operator-rights.ts';
import { IDLE, jujuImage, jujuOperator, loadJujuImages } from '../../support/models/juju-operators.ts';
import { agentConf, applicationRecord, charmInfo } from '../../support/models/workloads.ts';
import { provideSharedCluster, SharedHome } from '../../support/shared-cluster.ts';

const home = new SharedHome();
const kubectl = home.kubectl('demo');
const PATIENCE = { timeout: 240_000, interval: 100 };
const RBAC = 'rbac.authorization.k8s.io';
const MAIN = { name: 'main', image: IMAGES.toolbox, imagePullPolicy: 'Never', command: IDLE };

beforeAll(async () => {
  await provideSharedCluster(home);
  await loadJujuImages(home, ['3.4.0', '3.5.0']);
});
afterAll(() => home[Symbol.asyncDispose]());

async function connectAsOperator(namespace: string, trust: boolean) {
  home.namespaces.push(namespace);
  const kind = trust ? 'ClusterRole' : 'Role';
  const metadata = { name: `${namespace}-rights`, ...(!trust && { namespace }) };
  await kubectl.apply(
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'operator', namespace } },
    { apiVersion: `${RBAC}/v1`, kind, metadata, rules: trust ? TRUSTED_OPERATOR_RULES : OPERATOR_RULES },
    {
      apiVersion: `${RBAC}/v1`,
      kind: `${kind}Binding`,
      metadata,
      roleRef: { apiGroup: RBAC, kind, name: metadata.name },
      subjects: [{ kind: 'ServiceAccount', name: 'operator', namespace }],
    },
    ...jujuOperator({ name: namespace, version: '3.4.0' }, 'web', { replicas: 0 }),
  );
  const kubeconfig = parse(readFileSync(home.inCluster('demo', 'kubeconfig'), 'utf8'));
  kubeconfig.users[0].user = { token: (await kubectl('-n', namespace, 'create', 'token', 'operator')).trim() };
  return connectWithKubeconfig(home.file(`${namespace}.kubeconfig`, JSON.stringify(kubeconfig)));
}

/** The application "web" in a namespace of its own. */
async function application(
  { expect, onTestFinished }: TestContext,
  namespace: string,
  charm: CharmInfo,
  trust = false,
) {
  const kube = await connectAsOperator(namespace, trust);
  let stop = new AbortController();
  let status: WorkloadState | undefined;
  let units = new Map<string, UnitPod>();
  onTestFinished(() => stop.abort());
  const start = () =>
    startWorkload(
      {
        kube,
        conf: agentConf('web', namespace),
        onStatus: (next) => (status = next),
        onUnitPods: (next) => (units = next),
      },
      stop.signal,
    );
  let workload = start();
  const run = (...args: string[]) => kubectl('-n', namespace, ...args);
  return {
    run,
    get: (...args: string[]) => kubectl.json('-n', namespace, 'get', ...args),
    made: async (kinds: string) =>
      (await run('get', kinds, '-l', 'slipway.io/pod-spec=web', '-o', 'name')).split('\n').filter(Boolean),
    units: () => Object.fromEntries([...units.keys()].sort().map((unit) => [unit, units.get(unit)!.name])),
    remove: () => workload.remove(),
    restart() {
      stop.abort();
      stop = new AbortController();
      workload = start();
    },
    /** Resolves to the message that comes with the state. */
    async set({ pod, ...more }: any, scale = 1, state = 'ready') {
      const kubernetesResources = { pod: { terminationGracePeriodSeconds: 1, ...pod }, ...more.kubernetesResources };
      const text = JSON.stringify({ version: 3, containers: [MAIN], ...more, kubernetesResources });
      status = undefined;
      workload.update({
        application: applicationRecord('web', charm, { scale, trust }),
        spec: parsePodSpec(text, undefined, { charm, trust }),
      });
      await expect.poll(() => `${status?.state}: ${status?.message}`, PATIENCE).toMatch(new RegExp(`^${state}`));
      return status!.message;
    },
  };
}

test.concurrent('a Deployment gets its files, settings and Service, and each pod a unit', async (context) => {
  const web = await application(context, 'stateless', charmInfo());
  const spec = (greeting: string) => ({
    containers: [
      {
        ...MAIN,
        ports: [{ containerPort: 8080 }],
        envConfig: { PORT: 8080, POD: { field: { path: 'metadata.name' } }, all: { secret: { name: 'login' } } },
        volumeConfig: [{ name: 'site', mountPath: '/site', files: [{ path: 'a b/page', content: greeting }] }],
      },
    ],
    serviceAccount: { roles: [{ rules: [{ apiGroups: ['batch'], resources: ['jobs'], verbs: ['list'] }] }] },
    kubernetesResources: { secrets: [{ name: 'login', stringData: { TOKEN: 'sesame' } }] },
  });
  const show = 'echo $PORT $TOKEN $POD; cat "/site/a b/page"; ls /usr/bin/juju-exec';
  const inUnit = (unit: string) => web.run('exec', web.units()[unit], '-c', 'main', '--', 'sh', '-c', show);

  await web.set(spec('hello\n'), 3);
  expect(Object.keys(web.units())).toEqual(['web/0', 'web/1', 'web/2']);
  expect(await inUnit('web/1')).toBe(`8080 sesame ${web.units()['web/1']}\nhello\n/usr/bin/juju-exec\n`);
  expect((await web.get('service', 'web')).spec.ports).toMatchObject([{ port: 8080, protocol: 'TCP' }]);
  expect(await web.run('auth', 'can-i', 'list', 'jobs', '--as=system:serviceaccount:stateless:web')).toBe('yes\n');

  const { 'web/0': first, 'web/1': second } = web.units();
  await web.set(spec('hello\n'), 2);
  expect(web.units()).toEqual({ 'web/0': first, 'web/1': second });

  await web.set(spec('changed\n'), 2);
  expect(Object.keys(web.units())).toEqual(['web/0', 'web/1']);
  expect(await inUnit('web/0')).toContain('changed');

  web.restart();
  await web.set({ service: { updateStrategy: { type: 'Recreate' } } });
  expect(
    await web
      .made('all,cm,secret,sa,role,rolebinding')
      .then((all) => all.filter((one) => !/^(pod|replicaset)/.test(one))),
  ).toEqual(['deployment.apps/web', 'configmap/web.workload']);

  await web.remove();
  expect(await web.made('deploy,pod,cm')).toEqual([]);
});

test.concurrent(
  'a StatefulSet recovers from a bad image, keeps its data, and keeps an upgraded agent',
  async (context) => {
    const charm = charmInfo({ type: 'stateful' }, { storage: { data: { location: '/data', minimumSize: '10M' } } });
    const web = await application(context, 'stateful', charm);
    const service = { scalePolicy: 'serial' };
    const missing = { ...MAIN, image: 'localhost/no-such-image:1' };
    expect(await web.set({ service, containers: [missing] }, 2, 'failed')).toMatch(
      /container main of pod web-0: ErrImageNeverPull/,
    );

    await web.set({ service }, 2);
    expect(web.units()).toEqual({ 'web/0': 'web-0', 'web/1': 'web-1' });
    await web.run('exec', 'web-0', '-c', 'main', '--', 'sh', '-c', 'echo kept > /data/note');

    await web.run('set', 'image', 'statefulset/web', `juju-pod-init=${jujuImage('3.5.0')}`);
    web.restart();
    await web.set({ service, pod: { labels: { tier: 'db' } } });
    const pod = await web.get('pod', 'web-0');
    expect([pod.spec.initContainers[0].image, pod.metadata.labels.tier]).toEqual([jujuImage('3.5.0'), 'db']);
    expect(await web.run('exec', 'web-0', '-c', 'main', '--', 'cat', '/data/note')).toBe('kept\n');

    await web.remove();
    expect(await web.made('sts,pod,svc,pvc')).toEqual([
      'persistentvolumeclaim/web-data-b929e50d-web-0',
      'persistentvolumeclaim/web-data-b929e50d-web-1',
    ]);
  },
);

test.concurrent.for([
  ['stateful', 'data-web-0'],
  ['stateless', 'web-data'],
] as const)('a %s workload goes on using a claim with its older name', async ([type, name], context) => {
  const namespace = `claim-${type}`;
  const web = await application(context, namespace, charmInfo({ type }, { storage: { data: { minimumSize: '10M' } } }));
  const labels = { ...labelsOf(agentConf('web', namespace)), 'storage.juju.is/name': 'data' };
  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '10Mi' } } };
  await kubectl.apply({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name, namespace, labels }, spec });
  await web.set({});
  expect((await web.get('pvc')).items).toMatchObject([{ metadata: { name }, status: { phase: 'Bound' } }]);
});

test.concurrent('a trusted DaemonSet makes cluster-wide objects, and takes them away again', async (context) => {
  const web = await application(context, 'daemon', charmInfo({ type: 'daemon' }), true);
  const spec = {
    serviceAccount: { roles: [{ global: true, rules: [{ apiGroups: [''], resources: ['nodes'], verbs: ['get'] }] }] },
    kubernetesResources: {
      customResourceDefinitions: [
        {
          name: 'boats.example.test',
          spec: { group: 'example.test', version: 'v1', names: { kind: 'Boat', plural: 'boats' } },
        },
      ],
      customResources: {
        'boats.example.test': [
          { apiVersion: 'example.test/v1', kind: 'Boat', metadata: { name: 'ark' }, spec: { masts: 2 } },
        ],
      },
      ingressResources: [
        {
          name: 'front',
          spec: { rules: [{ http: { paths: [{ path: '/', backend: { serviceName: 'web', servicePort: 80 } }] } }] },
        },
      ],
      validatingWebhookConfigurations: [
        {
          name: 'check',
          webhooks: [{ name: 'check.example.test', clientConfig: { service: { name: 'web', namespace: 'daemon' } } }],
        },
      ],
    },
  };
  const clusterWide = () => web.made('clusterrole,clusterrolebinding,crd,validatingwebhookconfiguration');

  await web.set(spec);
  expect(Object.keys(web.units())).toEqual(['web/0']);
  expect((await web.get('boat', 'ark')).spec).toEqual({ masts: 2 });
  expect((await web.get('ingress', 'front')).spec.rules[0].http.paths[0].backend.service).toEqual({
    name: 'web',
    port: { number: 80 },
  });
  expect((await clusterWide()).map((one) => one.replace(/.*\//, ''))).toEqual([
    'daemon-web',
    'daemon-web',
    'boats.example.test',
    'daemon-check',
  ]);

  await web.set(spec, 0);
  expect(web.units()).toEqual({});

  // A CRD stays while it holds someone else's object.
  await kubectl.apply({
    apiVersion: 'example.test/v1',
    kind: 'Boat',
    metadata: { name: 'mine', namespace: 'default' },
  });
  await web.remove();
  await context.expect.poll(clusterWide, PATIENCE).toEqual([expect.stringContaining('boats.example.test')]);
  expect(await kubectl('get', 'boats', '-A', '-o', 'name')).toBe('boat.example.test/mine\n');

  await kubectl('delete', 'boat', 'mine', '-n', 'default');
  web.restart();
  await web.set(spec, 0);
  await web.remove();
  await context.expect.poll(clusterWide, PATIENCE).toEqual([]);
});

test.concurrent(
  "a spec that names someone else's object, or that Kubernetes refuses, makes nothing",
  async (context) => {
    const web = await application(context, 'refused', charmInfo());
    await web.run('create', 'secret', 'generic', 'theirs', '--from-literal=key=value');
    const theirs = await web.get('secret', 'theirs');
    const configmaps = { first: { key: 'value' } };

    const secrets = [{ name: 'theirs', stringData: { key: 'mine' } }];
    expect(await web.set({ configmaps, kubernetesResources: { secrets } }, 1, 'failed')).toBe(
      'Secret "theirs" already exists and was not made by the pod spec of "web".',
    );
    expect(await web.set({ configmaps: { 'web-operator-config': {} } }, 1, 'failed')).toMatch(
      /"web-operator-config" already exists/,
    );
    const probing = (livenessProbe: object) => ({
      configmaps,
      containers: [{ ...MAIN, kubernetes: { livenessProbe } }],
    });
    expect(await web.set(probing({ httpGett: {} }), 1, 'failed')).toMatch(/refuses Deployment "web".*httpGett/);
    expect(await web.set(probing({ periodSeconds: 1 }), 1, 'failed')).toMatch(
      /refuses Deployment "web".*livenessProbe/,
    );
    expect(await web.made('all,cm,secret')).toEqual([]);

    // An object that has since become someone else's is not deleted either.
    await web.set({ configmaps }, 0);
    await web.run('delete', 'configmap', 'first');
    await web.run('create', 'configmap', 'first');
    await web.remove();
    expect(await web.run('get', 'configmap', 'first', '-o', 'name')).toBe('configmap/first\n');
    expect(await web.get('secret', 'theirs')).toEqual(theirs);
  },
);
