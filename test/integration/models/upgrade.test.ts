import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connectWithKubeconfig } from '../../../shared/node/kube/load-kubeconfig.ts';
import { openModel } from '../../../electron/engine/models/open-model.ts';
import { operatorExists, readOperator } from '../../../electron/engine/models/upgrade/read-operator.ts';
import { rewrite } from '../../../electron/engine/models/upgrade/rewrite.ts';
import {
  AGENT_VERSION,
  agentImage,
  baseImage,
  IMAGE_BINS,
  LOCAL_REPOSITORY,
  operatorStartScript,
} from '../../../shared/common/models/agent-image.ts';
import { BROKEN_AGENT_SAYS, loadAgentVersion } from '../../support/models/agent-images.ts';
import { CHECKOUT } from '../../support/home.ts';
import {
  CRASHING_JUJU,
  JUJU_BASE,
  jujuImage,
  type JujuModel,
  jujuModel,
  jujuOperator,
  jujuWorkload,
  loadJujuImages,
} from '../../support/models/juju-operators.ts';
import { TestModel } from '../../support/models/model.ts';

const ours = new TestModel();
const { home, kubectl } = ours;
const TARGET = ['--cluster', 'demo'];

beforeAll(() => ours.create());
afterAll(() => home[Symbol.asyncDispose]());

function inModel(model: string) {
  const words = (app: string, to: string) => ['operator', 'upgrade', app, '--to', to, '-m', model, ...TARGET];
  const get = (...args: string[]) => kubectl.json('-n', model, 'get', ...args);
  return {
    words,
    get,
    upgrade: (app: string, to: string, ...more: string[]) => home.ok(...words(app, to), ...more),
    attempt: (app: string, to: string, ...more: string[]) => home.run('--json', ...words(app, to), ...more),
    /** All that an upgrade may touch. */
    shapes: async (...objects: string[]) =>
      Promise.all(
        objects.map(async (one) =>
          get(one).then(({ metadata, spec }) => ({ annotations: metadata.annotations, spec })),
        ),
      ),
    /** The agent's image in each pod, or "not ready". */
    running: async (selector: string) =>
      (await get('pods', '-l', selector)).items
        .filter((pod: any) => !pod.metadata.deletionTimestamp)
        .map(({ spec, status }: any) =>
          status.conditions?.some((one: any) => one.type === 'Ready' && one.status === 'True')
            ? (spec.initContainers ?? spec.containers).at(-1).image
            : 'not ready',
        ),
  };
}

describe("Slipway's own operators", () => {
  const [NEXT, BROKEN, ABSENT] = ['9.1.0', '9.2.0', '9.3.0'];
  const image = (version: string) => agentImage(LOCAL_REPOSITORY, version);
  const demo = inModel(ours.name);
  const reportedVersion = async () =>
    JSON.parse((await demo.get('configmap/hello.status')).data['record.json']).agentVersion;
  const images = async () => [
    ...(await demo.running('operator.juju.is/name=hello')),
    ...(await demo.running('app.kubernetes.io/name=hello')),
  ];
  const shapes = () =>
    demo
      .shapes('statefulset/hello-operator')
      .then(async ([operator]) => [operator, (await demo.get('deployment/hello')).spec]);

  beforeAll(async () => {
    await ours.app('deploy', join(CHECKOUT, 'assets/charms/hello'), '-n', '2');
    await loadAgentVersion(home, NEXT);
    await loadAgentVersion(home, BROKEN, { broken: true });
  });

  test('the plan comes first, and a dry run changes nothing', async () => {
    const before = await shapes();
    const { stdout } = await home.run(...demo.words('hello', NEXT), '--dry-run');
    expect(stdout).toMatch(
      /^On https:.* from 0\.\S+ to 9\.1\.0:\n +1\. Deployment "hello", replacing 2 pods\n.*\n +2\. StatefulSet "hello-operator"/,
    );
    expect(await shapes()).toEqual(before);
  });

  test('after an upgrade the running agent reports the new version, and its workload stays on it', async () => {
    expect(await reportedVersion()).toBe(AGENT_VERSION);
    const { code, events, stdout } = await demo.attempt('hello', NEXT);
    expect(code, stdout).toBe(0);
    expect(events[0]).toMatchObject({ type: 'plan', plan: { fromVersion: AGENT_VERSION, toVersion: NEXT } });
    expect(await reportedVersion()).toBe(NEXT);
    expect(await images()).toEqual([NEXT, NEXT, NEXT].map(image));

    await ours.app('scale', 'hello', '1');
    expect(await images()).toEqual([NEXT, NEXT].map(image));
    expect(JSON.stringify(await ours.app('run', 'hello/0', 'fetch'))).toContain('"page"');
    expect((await demo.upgrade('hello', NEXT)).plan.changes).toEqual([]);
  });

  test('an agent that crashes is rolled back, with its workload, and its last words are shown', async () => {
    const before = await shapes();
    const { code, result } = await demo.attempt('hello', BROKEN);
    expect(code).toBe(1);
    expect(result.error.message).toMatch(
      /9\.2\.0 did not come up: .*hello-operator-0 keeps exiting with code 1.* Rolled back to 9\.1\.0\.$/s,
    );
    expect(result.error.logTail).toContain(BROKEN_AGENT_SAYS);
    expect(await shapes()).toEqual(before);
    expect(await images()).toEqual([NEXT, NEXT].map(image));
  });

  test('a downgrade is refused unless forced; forced, it also converts the old layout', async () => {
    expect(await demo.attempt('hello', AGENT_VERSION)).toMatchObject({
      code: 2,
      result: { error: { code: 'downgrade' } },
    });
    const container = {
      name: 'juju-operator',
      image: image(NEXT),
      args: ['-c', operatorStartScript('hello', IMAGE_BINS)],
      volumeMounts: [{ mountPath: '/opt/juju', $patch: 'delete' }],
    };
    const spec = { initContainers: null, containers: [container], volumes: [{ name: 'juju-bins', $patch: 'delete' }] };
    await kubectl(
      '-n',
      ours.name,
      'patch',
      'statefulset/hello-operator',
      '-p',
      JSON.stringify({ spec: { template: { spec } } }),
    );
    await kubectl('-n', ours.name, 'rollout', 'status', 'statefulset/hello-operator');

    await demo.upgrade('hello', AGENT_VERSION, '--force');
    expect(await reportedVersion()).toBe(AGENT_VERSION);
    expect((await demo.get('pod/hello-operator-0')).spec).toMatchObject({
      initContainers: [{ name: 'juju-init', image: image(AGENT_VERSION) }],
      containers: [{ image: baseImage(LOCAL_REPOSITORY) }],
    });
  });

  test('the model operator is upgraded, or rolled back when its image is missing', async () => {
    const upgrade = (to: string) => home.run('--json', 'model', 'upgrade', ours.name, '--to', to, ...TARGET);
    expect((await upgrade(ABSENT)).result.error.message).toMatch(/(ErrImagePull|ImagePullBackOff).*Rolled back/s);
    expect(await demo.running('operator.juju.is/target=model')).toEqual([image(AGENT_VERSION)]);
    expect((await upgrade(NEXT)).code).toBe(0);
    expect(await demo.running('operator.juju.is/target=model')).toEqual([image(NEXT)]);
    expect(await kubectl('-n', ours.name, 'exec', 'deployment/modeloperator', '--', '/opt/jujud', 'version')).toContain(
      NEXT,
    );
  });
});

describe('operators as Juju makes them', { concurrent: true }, () => {
  const [OLD, NEW, ABSENT] = ['3.4.0', '3.5.0', '3.6.0'];
  const current: JujuModel = { name: 'juju', version: OLD };
  const legacy: JujuModel = { name: 'legacy', version: OLD, legacy: true };
  const juju = inModel('juju');
  const open = (model: string) => openModel({ target: { kubeconfig: home.inCluster('demo', 'kubeconfig') }, model });

  async function make(...objects: any[]) {
    await kubectl.apply(...objects);
    for (const { kind, metadata, spec } of objects)
      if (spec?.template && spec.updateStrategy?.type !== 'OnDelete')
        await kubectl('-n', metadata.namespace, 'rollout', 'status', `${kind}/${metadata.name}`);
  }

  beforeAll(async () => {
    await loadJujuImages(home, [OLD, NEW, CRASHING_JUJU]);
    home.namespaces.push(current.name, legacy.name);
    await make(...jujuModel(current), ...jujuModel(legacy));
  });

  test.each([
    { app: 'set', kind: 'StatefulSet', more: { replicas: 2, podManagementPolicy: 'Parallel' }, pods: 2 },
    { app: 'daemon', kind: 'DaemonSet', more: {}, pods: 1 },
    { app: 'zero', kind: 'Deployment', more: { replicas: 0 }, pods: 0 },
  ])('a $kind with $pods pods is retagged, and nothing else about it changes', async ({ app, kind, more, pods }) => {
    await make(...jujuOperator(current, app), jujuWorkload(current, app, kind, more));
    const specs = async () =>
      (await juju.shapes(`statefulset/${app}-operator`, `${kind}/${app}`)).map(({ spec }) => JSON.stringify(spec));
    const [operator, workload] = await specs();
    await juju.upgrade(app, NEW);
    expect(await specs()).toEqual([operator.replaceAll(OLD, NEW), workload.replace(jujuImage(OLD), jujuImage(NEW))]);
    expect(await juju.running(`app.kubernetes.io/name=${app}`)).toEqual(Array(pods).fill(jujuImage(NEW)));
    expect(await kubectl('-n', 'juju', 'logs', `${app}-operator-0`, '-c', 'juju-operator')).toBe(
      `jujud ${NEW} caasoperator\n`,
    );
  });

  test('legacy names and labels are followed, and the old layout is converted', async () => {
    const old = inModel('legacy');
    await make(...jujuOperator(legacy, 'db', { oldLayout: true }), jujuWorkload(legacy, 'db', 'Deployment'));
    await old.upgrade('db', NEW);
    const { metadata, spec } = await old.get('statefulset/juju-operator-db');
    expect([metadata.annotations['juju-version'], spec.template.metadata.annotations]).toEqual([
      NEW,
      { 'juju-version': NEW },
    ]);
    expect(spec.template.spec).toMatchObject({
      initContainers: [{ name: 'juju-init', image: jujuImage(NEW) }],
      containers: [{ image: JUJU_BASE }],
    });
    expect(await kubectl('-n', 'legacy', 'logs', 'juju-operator-db-0', '-c', 'juju-operator')).toBe(
      `jujud ${NEW} caasoperator\n`,
    );
    expect(await old.running('juju-app=db')).toEqual([jujuImage(NEW)]);
    expect(await readOperator(await open('legacy'), 'db')).toMatchObject({
      ...{ madeBy: 'juju', legacyNames: true, image: jujuImage(NEW), version: NEW, pod: { ready: true, dying: false } },
      ...{ agentConf: 'tag: application-db\n', operatorInfo: 'cert: none\n' },
    });

    await home.ok('model', 'upgrade', 'legacy', '--to', NEW, ...TARGET);
    expect(await old.running('juju-modeloperator=modeloperator')).toEqual([jujuImage(NEW)]);
  });

  test('an image that cannot be pulled is rolled back, also where pods start in order, and the operator is untouched', async () => {
    await make(...jujuOperator(current, 'serial'), jujuWorkload(current, 'serial', 'StatefulSet'));
    const shapes = () => juju.shapes('statefulset/serial-operator', 'statefulset/serial');
    const before = await shapes();
    const { code, result } = await juju.attempt('serial', ABSENT);
    expect([code, result.error.message]).toEqual([
      1,
      expect.stringMatching(/juju-pod-init of pod serial-0: (ErrImagePull|ImagePullBackOff).*Rolled back to 3\.4\.0/s),
    ]);
    expect(await shapes()).toEqual(before);
    expect(await juju.running('app.kubernetes.io/name=serial')).toEqual([jujuImage(OLD)]);
    expect((await juju.get('statefulset/serial-operator')).metadata.generation).toBe(1);
  });

  test('a crash, or Ctrl-C, restores the old layout exactly', async () => {
    await make(...jujuOperator(current, 'lone', { oldLayout: true }));
    const before = await juju.shapes('statefulset/lone-operator');
    expect((await juju.attempt('lone', CRASHING_JUJU)).result.error).toMatchObject({
      code: 'upgrade-failed',
      logTail: ['cannot start'],
    });
    expect(await juju.shapes('statefulset/lone-operator')).toEqual(before);

    const started = home.start('--json', ...juju.words('lone', CRASHING_JUJU));
    await started.until((event) => event.step?.waitingFor?.includes('lone-operator'));
    expect((await started.signal('SIGINT')).code).toBe(130);
    expect(await juju.shapes('statefulset/lone-operator')).toEqual(before);
    expect(await juju.running('operator.juju.is/name=lone')).toEqual([jujuImage(OLD)]);
  });

  test("an operator with no pod loses its digest; a stranger's workload and Slipway's image are kept away", async () => {
    const image = `${jujuImage(OLD)}@sha256:${'ab'.repeat(32)}`;
    await make(...jujuOperator(current, 'idle', { replicas: 0, image }));
    await kubectl('-n', 'juju', 'create', 'deployment', 'idle', '--image=localhost/theirs', '--replicas=0');
    const refused = { code: 2, result: { error: { code: 'juju-operator' } } };
    expect(await juju.attempt('idle', AGENT_VERSION, '--force')).toMatchObject(refused);
    expect(await home.run('--json', 'model', 'upgrade', 'juju', '--force', ...TARGET)).toMatchObject(refused);
    expect(await juju.attempt('nobody', NEW)).toMatchObject({
      code: 2,
      result: { error: { code: 'no-such-operator' } },
    });

    await juju.upgrade('idle', NEW);
    expect((await juju.get('statefulset/idle-operator')).spec.template.spec.initContainers[0].image).toBe(
      jujuImage(NEW),
    );
    expect((await juju.get('deployment/idle')).metadata.generation).toBe(1);
    const { applications } = await home.ok('model', 'status', 'juju', ...TARGET);
    expect(applications.find(({ name }: any) => name === 'idle')).toMatchObject({
      madeBy: 'juju',
      operator: { version: NEW },
    });

    const model = await open('juju');
    expect(await operatorExists(model, 'idle')).toEqual({ exists: true, terminating: false });
    await kubectl('-n', 'juju', 'delete', 'statefulset/idle-operator');
    expect(await operatorExists(model, 'idle')).toEqual({ exists: true, terminating: true });
    await kubectl('-n', 'juju', 'delete', 'configmap/idle-operator-config');
    expect(await operatorExists(model, 'idle')).toEqual({ exists: false, terminating: false });
  });

  test("a write that conflicts with someone else's keeps both", async () => {
    await make(jujuWorkload(current, 'busy', 'Deployment', { replicas: 0 }));
    const kube = await connectWithKubeconfig(home.inCluster('demo', 'kubeconfig'));
    const replace = kube.replace.bind(kube);
    kube.replace = async (object) => {
      kube.replace = replace;
      await kubectl('-n', 'juju', 'label', 'deployment/busy', 'theirs=yes');
      return replace(object);
    };
    const change = (found: any) => ({ ...found, spec: { ...found.spec, minReadySeconds: 7 } });
    await rewrite(kube, await juju.get('deployment/busy'), change, new AbortController().signal);
    expect(await juju.get('deployment/busy')).toMatchObject({
      metadata: { labels: { theirs: 'yes' } },
      spec: { minReadySeconds: 7 },
    });
  });
});
