// Steps of a deploy and of a change, with something happening in between. They need a model, and start no pod.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { AGENT_VERSION } from '../../../shared/common/models/agent-image.ts';
import { Kube } from '../../../shared/node/kube/client.ts';
import { recordObject } from '../../../shared/node/juju/records.ts';
import { changeSteps } from '../../../electron/engine/models/applications/change.ts';
import { startStep } from '../../../electron/engine/models/applications/start.ts';
import { type Model, openModel } from '../../../electron/engine/models/open-model.ts';
import { prepareUpgrade } from '../../../electron/engine/models/upgrade/plan.ts';
import { uploadCharm } from '../../../electron/engine/models/upload-charm.ts';
import { sha256 } from '../../../electron/engine/components/hash.ts';
import type { Step } from '../../../electron/engine/runs/run.ts';
import { CharmInfo } from '../../../shared/common/models/charm.ts';
import { APPLICATION_LABEL } from '../../../shared/common/models/records.ts';
import { TestModel } from '../../support/models/model.ts';
import { startFaultyRelay } from '../../support/relays.ts';
import { applicationRecord, charmInfo } from '../../support/models/workloads.ts';

const shop = new TestModel();
const { signal } = new AbortController();
let model: Model;
beforeAll(async () => {
  await shop.create();
  model = await openModel({ target: { kubeconfig: shop.home.inCluster('demo', 'kubeconfig') }, model: shop.name });
});
afterAll(() => shop[Symbol.asyncDispose]());

const recordOf = (name: string, more = {}) => applicationRecord(name, CharmInfo.parse(charmInfo()), more);

async function runAlone(step: Step) {
  await using resources = new AsyncDisposableStack();
  await step.run({ signal, resources } as any);
}

test('a deploy leaves alone an application that took its name meanwhile', async () => {
  const start = startStep(model, recordOf('raced'));
  const theirs = await model.kube.create(recordObject(shop.name, 'application', recordOf('raced', { scale: 3 })));
  await expect(runAlone(start)).rejects.toMatchObject({ code: 'application-exists' });
  expect(await model.kube.find(theirs)).toEqual(theirs);
  expect(await shop.objectsOf('raced')).toEqual(['secret/raced.application']);
});

test('an application has its rights exactly when its record says that it is trusted', async () => {
  const record = recordOf('trusted');
  await model.kube.create(recordObject(shop.name, 'application', record));
  using relay = await startFaultyRelay(model.kube);
  const kube = new Kube({ server: `http://${relay.address}`, requestOptions: () => Promise.resolve({}) });
  const [trust] = changeSteps({ model: { ...model, kube }, record }, 'Trust it', () => ({ trust: true }));
  const isTheWrite = (method: string, path: string) => method === 'PATCH' && path.includes('trusted.application');
  const rights = async () => (await shop.objectsOf('trusted')).filter((name) => name.startsWith('clusterrole'));

  relay.faults.before = async (method, path) => {
    if (isTheWrite(method, path)) throw new Error('it never arrives');
  };
  await expect(runAlone(trust)).rejects.toThrow('Cannot reach');
  expect(await rights()).toEqual([]);

  relay.faults.before = undefined;
  relay.faults.loseAnswer = isTheWrite;
  await expect(runAlone(trust)).rejects.toThrow('Cannot reach');
  expect(await rights()).toHaveLength(2);
});

test('an application whose name ends in -operator is not the operator of another', async () => {
  const labels = { [APPLICATION_LABEL]: 'mesh-operator' };
  const containers = [{ name: 'juju-operator', image: 'localhost/slipway/jujud-operator:0.0.1' }];
  await shop.kubectl.apply({
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: { name: 'mesh-operator', namespace: shop.name, labels },
    spec: { replicas: 0, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } },
  });
  await expect(prepareUpgrade(model, { application: 'mesh', version: AGENT_VERSION })).rejects.toMatchObject({
    code: 'no-such-operator',
  });
});

test('however long a deploy takes, its later uploads keep its earlier ones', async () => {
  const operator = ['-n', shop.name, 'deployment/modeloperator'];
  const inStore = (script: string) =>
    shop.kubectl('exec', ...operator, '--', 'sh', '-c', `cd /var/lib/juju/charms; ${script}`);
  const upload = (text: string, coming: any[] = []) =>
    uploadCharm(model, shop.home.file(text, text), sha256(text), signal, coming);
  await upload('unused');
  await upload('earlier');
  await inStore('touch -t 200001010000 *.charm');
  await upload('later', [{ charm: { sha256: sha256('earlier') }, files: {} }]);
  const kept = ['earlier', 'later'].map((text) => `${sha256(text)}.charm`);
  expect((await inStore('ls *.charm')).trim().split('\n')).toEqual(kept.sort());
});
