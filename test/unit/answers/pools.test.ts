import { expect, test } from 'vitest';
import { parseDraft } from '../../../electron/engine/answers/answers-file.ts';
import { maskedPlan } from '../../../electron/engine/answers/preview.ts';
import { resolveDraft } from '../../../electron/engine/answers/resolve.ts';
import { aimed, upgradedAnswers, upgradeProblems } from '../../../electron/engine/clusters/operations/upgrade/rules.ts';
import { aws } from '../../../electron/engine/platforms/aws/index.ts';
import { allVariables } from '../../../shared/common/pools.ts';

const ACCOUNT = {
  AWS_REGION: 'eu-west-1',
  AWS_ACCESS_KEY_ID: `AKIA${'A'.repeat(16)}`,
  AWS_SECRET_ACCESS_KEY: 'secret',
};
const read = async (text: string, name = 'demo') =>
  resolveDraft(parseDraft(`name: ${name}\nplatform: aws\nkubernetesVersion: v1.34.3\n${text}`, 'a.yaml'), ACCOUNT);

async function deploymentsOf(text: string) {
  const objects: any[] = await aws.manifests(await read(text));
  return objects
    .filter(({ kind }) => kind === 'MachineDeployment')
    .map(({ metadata, spec }) => [
      metadata.name,
      metadata.labels['slipway.io/pool'],
      spec.template.spec.failureDomain,
      spec.replicas,
    ]);
}

test('workers with no zones are the one MachineDeployment that stored clusters have', async () => {
  expect(await deploymentsOf('workers: 3')).toEqual([['demo-md-0', undefined, undefined, 3]]);
});

test('each zone of a pool gets its share, and a pool’s own zones win over the cluster’s', async () => {
  const zones = 'zones: [eu-west-1a, eu-west-1b]\n';
  expect(await deploymentsOf(`${zones}workers: 3`)).toEqual([
    ['demo-md-0', 'demo-md-0', 'eu-west-1a', 2],
    ['demo-md-0-z2', 'demo-md-0', 'eu-west-1b', 1],
  ]);
  expect(
    await deploymentsOf(`${zones}pools: [{ name: a, size: 1 }, { name: b, size: 2, zones: [eu-west-1c] }]`),
  ).toEqual([
    ['demo-a', 'a', 'eu-west-1a', 1],
    ['demo-a-z2', 'a', 'eu-west-1b', 0],
    ['demo-b', 'b', 'eu-west-1c', 2],
  ]);
});

test('the plan bills each pool for its own machines', async () => {
  const answers = await read(
    'pools: [{ name: big, size: 2, machineType: m5.xlarge, spot: true, zones: [eu-west-1a] }]',
  );
  expect((await maskedPlan(answers)).resources).toContainEqual({
    what: 'Worker instance in big',
    count: 2,
    detail: 'm5.xlarge in eu-west-1, spot, in zone eu-west-1a',
    billed: true,
  });
});

const pool = (keys: string) => `pools: [{ name: web, size: 1, ${keys} }]`;

test.each([
  [pool('diskGiB: 1.5'), 'pools.0.diskGiB', 'a whole number'],
  [pool('diskGiB: 1'), 'pools.0.diskGiB', ''],
  [pool('machineType: "big one"'), 'pools.0.machineType', ''],
  [pool('machineType: m5.large, variables: { AWS_NODE_MACHINE_TYPE: t3.large }'), 'pools.0.machineType', 'only one'],
  [pool('variables: { AWS_REGION: us-east-1 }'), 'pools.0.variables.AWS_REGION', 'It can set: AWS_NODE_MACHINE_TYPE'],
  [pool('zones: [eu-west-1a, eu-west-1a]'), 'pools.0.zones.1', 'listed twice'],
  ['zones: ["a,b"]', 'zones.0', 'not the name of one zone'],
  ['apiAllowedRanges: [10.0.0.1/8]', 'apiAllowedRanges.0', 'starts at its first address'],
  ['tags: { a: "b\\nc" }', 'tags.a', 'one line'],
])('refuses %s', async (text, field, words) => {
  const problems = [{ field, message: expect.stringContaining(words) }];
  await expect(read(text)).rejects.toMatchObject({ problems });
});

test('names that leave no room for a zone’s suffix are refused', async () => {
  const text = `pools: [{ name: ${'p'.repeat(20)}, size: 1, zones: [eu-west-1a, eu-west-1b] }]`;
  await expect(read(text, 'c'.repeat(40))).rejects.toThrow('at most 59 characters');
  await read(text, 'c'.repeat(39));
});

test('an upgrade wants a pool’s own image again, and gives the old one back when it is turned', async () => {
  const pools = [{ name: 'gpu', size: 1, variables: { IMAGE: 'old' } }];
  const answers = { ...(await read('workers: 1')), pools };
  const record = { answers, createdAt: 1, phase: 'created', submitted: true } as const;
  const questions: any[] = [{ variable: 'pools.gpu.IMAGE', label: 'Image', perVersion: true }];
  expect(upgradeProblems(record, questions, { version: 'v1.35.0' })).toMatchObject([
    { message: expect.stringContaining('--set pools.gpu.IMAGE=') },
  ]);

  const upgraded = upgradedAnswers(answers, { version: 'v1.35.0', variables: { 'pools.gpu.IMAGE': 'new' } });
  expect([upgraded.pools![0].variables, upgraded.variables]).toEqual([{ IMAGE: 'new' }, answers.variables]);

  const origin = { version: 'v1.34.3', variables: allVariables(answers), templates: {}, newestMachine: '' };
  const back = aimed({ ...record, answers: upgraded, phase: 'upgrading', origin }, { version: 'v1.34.3' });
  expect([back.isBack, upgradedAnswers(upgraded, back)]).toEqual([true, answers]);
});
