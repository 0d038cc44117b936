// A local cluster with a model, the example bundle and data, made by an earlier release and then operated by this one.
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { TestHome } from '../../support/home.ts';
import { RELEASES, useRelease } from '../../support/release.ts';

const PATIENTLY = { timeout: 180_000, interval: 1000 };
const MODEL = ['-m', 'shop', '--cluster', 'demo'];

describe.for(RELEASES)('made by %s', (release) => {
  let home: TestHome;
  let claim: { name: string; uid: string };
  const app = (command: string, ...args: string[]) => home.ok('app', command, ...MODEL, ...args);
  const inDb = (...command: string[]) =>
    home.kubectl('demo')('exec', '-n', 'shop', 'db-0', '-c', 'db', '--', ...command);
  const volumes = async () => (await home.ok('volume', 'list', ...MODEL)).volumes;

  async function standings() {
    const { applications } = await home.ok('model', 'status', 'shop', '--cluster', 'demo');
    return applications.flatMap(({ units }: any) => units.map((unit: any) => `${unit.name} ${unit.workload.status}`));
  }

  /** Each look at the page adds a row to the database on db/0's volume. */
  async function visit() {
    const opened = home.start('--json', 'app', 'open', ...MODEL, 'web');
    const { url } = await opened.until(({ type }) => type === 'ready');
    const count = async () => /db\/0 .* counted visit (\d+)/.exec(await (await fetch(url)).text())![1];
    const visits = await vi.waitFor(count, PATIENTLY);
    await opened.signal('SIGINT');
    return Number(visits);
  }

  beforeAll(async () => {
    home = new TestHome();
    using _release = useRelease(home, release);
    await home.ok('cluster', 'create', 'demo');
    await home.ok('model', 'add', 'shop', '--cluster', 'demo');
    await app('deploy', 'example:web-and-db');
    await inDb('sh', '-c', 'echo precious >/srv/data/mine');
    const claims = await home.kubectl('demo').json('get', 'pvc', '-n', 'shop', '-l', 'slipway.io/application=db');
    ({ metadata: claim } = claims.items[0]);
  });
  afterAll(() => home[Symbol.asyncDispose]());

  test('it is seen while that release still runs it, and starts again with its data', async () => {
    expect(await standings()).toEqual(['db/0 active', 'web/0 active']);
    const visits = await visit();
    await home.ok('cluster', 'stop', 'demo');
    expect((await home.ok('cluster', 'start', 'demo')).cluster.state).toBe('running');
    await expect.poll(standings, PATIENTLY).toEqual(['db/0 active', 'web/0 active']);
    expect(await visit()).toBeGreaterThan(visits);
    expect((await home.ok('history')).runs.map(({ operation }: any) => operation)).toContain('deploy-bundle');
  });

  test('its own agents run actions and commands, and take input once they are upgraded', async () => {
    await app('run', 'db/0', 'rotate-password');
    const read = 'cat "$(storage-get -s data/0 location)/mine"';
    expect((await app('exec', 'db/0', '--', 'sh', '-c', read)).stdout).toBe('precious\n');
    const echo = () => home.spawn([...home.launcher, 'app', 'exec', ...MODEL, 'db/0', '--', 'cat'], 'piped').done;
    if (release === '78f2ab6')
      expect(await echo()).toMatchObject({ code: 1, stderr: expect.stringContaining('operator upgrade') });

    await home.ok('model', 'upgrade', 'shop', '--cluster', 'demo', '--yes');
    await home.ok('operator', 'upgrade', 'db', ...MODEL, '--yes');
    expect(await echo()).toMatchObject({ code: 0, stdout: 'piped' });
  });

  test('its claim is kept by a removal, and is the one that a new deploy uses', async () => {
    await app('remove', 'db', '--yes');
    expect(await volumes()).toMatchObject([{ claim: claim.name, uid: claim.uid, kept: true }]);
    await app('deploy', 'example:db');
    await app('relate', 'web', 'db');
    expect(await volumes()).toMatchObject([{ claim: claim.name, uid: claim.uid, kept: false }]);
    expect([await inDb('cat', '/srv/data/mine'), (await visit()) > 2]).toEqual(['precious\n', true]);
    await home.ok('cluster', 'delete', 'demo', '--yes');
    expect([home.clusterNames(), home.processes()]).toEqual([[], []]);
  });
});
