// Each test goes on from the one before. What needs a cluster of its own is in test/chaos/status.test.ts.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { TestModel } from '../../support/models/model.ts';
import { plainCharm, statusesIn } from '../../support/models/status-charms.ts';

const PATIENT = { timeout: 90_000, interval: 500 };
const shop = new TestModel();
const STATUS = ['model', 'status', shop.name, '--cluster', 'demo'];
const statuses = async () => statusesIn(await shop.home.ok(...STATUS));
const inModel = (...args: string[]) => shop.kubectl('-n', shop.name, ...args);

beforeAll(async () => {
  await shop.create();
  await shop.app('deploy', plainCharm(shop.home));
});
afterAll(() => shop[Symbol.asyncDispose]());

test('a model is not listed as ready over an application in error', async () => {
  const row = async () =>
    (await shop.home.run('model', 'list', '--cluster', 'demo')).stdout
      .split('\n')
      .find((line) => line.startsWith(shop.name));
  expect(await statuses()).toEqual({ plain: 'active', 'plain/0': 'active idle' });
  expect(await row()).toMatch(/^\S+ +ready +ready/);
  expect((await shop.start('config', 'plain', 'act=fail').done).result.error.code).toBe('hook-failed');
  await expect.poll(row, PATIENT).toContain('1 application in error');
  await shop.app('config', 'plain', 'act=well');
});

test('an application without its pod, its StatefulSet or its record is shown, and not as active', async () => {
  await inModel('scale', 'statefulset', 'plain', '--replicas=0');
  await expect.poll(statuses, PATIENT).toEqual({ plain: 'waiting', 'plain/0': 'waiting lost' });
  expect((await shop.status('plain.unit-0')).workload.status).not.toBe('waiting');

  const record = await shop.get('secret', 'plain.application');
  await inModel('delete', 'secret', 'plain.application');
  expect((await shop.home.run(...STATUS)).stdout).toMatch(/^plain +error .*its record is missing/m);
  await shop.kubectl.apply({ ...record, metadata: { ...record.metadata, uid: undefined, resourceVersion: undefined } });

  await inModel('delete', 'statefulset', 'plain');
  expect((await shop.home.run(...STATUS)).stdout).toMatch(/^plain +error +0\/1 .*its StatefulSet is gone/m);
});

test('a run ends when its model goes', async () => {
  const deploy = shop.start('deploy', plainCharm(shop.home), 'slow', '--config', 'act=stall');
  await deploy.until(({ step }) => step?.waitingFor?.includes('config-changed'));
  await inModel('delete', 'deployment', 'modeloperator', '--wait=false');
  expect((await deploy.done).result.error).toMatchObject({ code: 'model-removed' });
});
