import { readFileSync } from 'node:fs';
import { recordObject } from '../../shared/node/juju/records.ts';
import { CURRENT_LABELS, MADE_BY } from '../../shared/node/juju/labels.ts';
import { sidecarStatefulSet } from '../../shared/node/juju/sidecar-pod.ts';
import { CharmInfo } from '../../shared/common/models/charm.ts';
import { applicationRecord, charmInfo } from '../support/models/workloads.ts';
import { expect, test } from './fixtures.ts';
import { ModelPage } from './pages/model-page.ts';
import { RUN_LIMIT } from './pages/run-page.ts';

/** What is stored of a model with one active unit. On a cluster without nodes it is as if that had been drained. */
function drainedModel() {
  const labels = { ...MADE_BY, ...CURRENT_LABELS.modelOperator };
  const image = 'localhost/slipway/jujud-operator:0.1.0';
  const template = { metadata: { labels }, spec: { containers: [{ name: 'juju-operator', image }] } };
  const record = applicationRecord('web', CharmInfo.parse(charmInfo({}, { layout: 'sidecar' })));
  const setting = {
    namespace: 'shop',
    modelUuid: 'a',
    labels: CURRENT_LABELS,
    version: '0.1.0',
    agentImage: image,
    baseImage: image,
    claimName: String,
  };
  return [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'web', namespace: 'shop' } },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'modeloperator', namespace: 'shop', labels },
      spec: { selector: { matchLabels: labels }, template },
    },
    sidecarStatefulSet(record, setting, 1),
    recordObject('shop', 'application', record),
    recordObject('shop', 'unit-status', {
      ...{ format: 1, name: 'web/0', observedRevision: 1, ports: [], history: [] },
      agent: { state: 'idle', message: '' },
      workload: { status: 'active', message: '', since: 0 },
    }),
  ];
}

test('no screen stays green over what has failed, frozen or gone', async ({ workstation, openWindow }) => {
  test.setTimeout(300_000);
  await workstation.ok('cluster', 'create', 'demo', '--set', 'workers=0');
  const kubectl = workstation.kubectl('demo');
  await kubectl.apply(...drainedModel());
  const window = await openWindow();
  const model = new ModelPage(window.page);

  await test.step('the list follows an application into error', async () => {
    await window.goTo('Models');
    const row = model.main.getByRole('listitem', { name: 'shop' });
    await expect(row).toContainText('Operator not ready');
    await kubectl('delete', '-n', 'shop', 'secret', 'web.application');
    await expect(row).toContainText('1 application in error');
    await window.capture('status-list');
  });

  await test.step('a unit whose pod does not run is lost', async () => {
    await window.button('Open shop').click();
    await expect(model.row('web/0')).toContainText(/Waiting.*Lost.*its pod has no node/);
    await window.expectAccessible('status-lost');
  });

  await test.step('nothing is known of a frozen cluster', async () => {
    const { pid } = JSON.parse(
      readFileSync(workstation.inCluster('demo', 'machines/default.demo/process.json'), 'utf8'),
    );
    process.kill(-pid, 'SIGSTOP');
    try {
      await expect(model.main).toContainText('Not answering', RUN_LIMIT);
      await expect(model.row('web/0')).toContainText('Unknown');
      await window.capture('status-frozen-model');
      await window.goTo('demo Degraded');
      await model.openTab('Last run');
      await expect(model.region('Conditions')).toContainText('The cluster does not answer', RUN_LIMIT);
      await expect(model.region('Conditions')).not.toContainText('Available');
      await window.capture('status-frozen-cluster');
    } finally {
      process.kill(-pid, 'SIGCONT');
    }
  });

  await test.step("a deleted cluster's model page goes", async () => {
    await window.goTo('shop on demo');
    await expect(window.title).toHaveText('shop', RUN_LIMIT);
    await workstation.ok('cluster', 'delete', 'demo', '--yes');
    await expect(window.title).toHaveText('demo is deleted');
    await window.capture('status-deleted');
  });
});
