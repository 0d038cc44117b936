import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TestHome } from '../../support/home.ts';
import { descendantsOf } from '../../support/processes.ts';

test('a frozen cluster is not shown as running, nor as available', async () => {
  await using home = new TestHome();
  await home.ok('cluster', 'create', 'demo', '--set', 'workers=0');
  expect((await home.ok('cluster', 'status', 'demo')).lastRun.tree.summary).toBe('Available');

  const { pid } = JSON.parse(readFileSync(home.inCluster('demo', 'machines/default.demo/process.json'), 'utf8'));
  const family = [pid, ...descendantsOf(pid)];
  for (const one of family) process.kill(one, 'SIGSTOP');
  const [list, status] = await Promise.all([
    home.ok('cluster', 'list'),
    home.ok('cluster', 'status', 'demo', '--timeout', '1s'),
  ]).finally(() => family.forEach((one) => process.kill(one, 'SIGCONT')));
  expect([list.clusters[0].state, status.cluster.state]).toEqual(['degraded', 'degraded']);
  expect(JSON.stringify(status)).not.toMatch(/"healthy"|"summary":"Available"|"state":"ready"|"good":true/);

  await expect
    .poll(async () => (await home.ok('cluster', 'list')).clusters[0].state, { timeout: 30_000 })
    .toBe('running');
});

test('doctor blocks where no cgroup is mounted, and its fix works', async () => {
  await using home = new TestHome();
  const cgroupCheck = async (then: string) => {
    home.enter = [
      'unshare',
      '--mount',
      'sh',
      '-c',
      `mount -t tmpfs tmpfs /sys/fs/cgroup && ${then} && exec "$@"`,
      'sh',
    ];
    const { code, events } = await home.run('--json', 'doctor');
    return { code, ...events.find(({ id }) => id === 'cgroups') };
  };
  const blocked = await cgroupCheck('true');
  expect(blocked).toMatchObject({ code: 1, status: 'block', detail: expect.stringContaining('No cgroup is mounted') });
  expect(await cgroupCheck(blocked.command.replace('sudo ', ''))).toMatchObject({ code: 0, status: 'pass' });
});
