import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createCa, issue } from '../../../electron/engine/system/certificates.ts';
import { TestHome } from '../../support/home.ts';
import { REGISTRY_LOGIN, startRegistry } from '../../support/models/registry.ts';
import { asPlainUser, OUTSIDE } from '../../support/plain-user.ts';
import { fetchFrom, runWebServer } from '../../support/pods.ts';
import { pidsTouching } from '../../support/processes.ts';

const PATIENT = { timeout: 120_000, interval: 500 };

// Root has to make the plain user. Anyone else already is one, in every other test.
describe.runIf(process.getuid!() === 0)('on an ordinary desktop', () => {
  test('a plain user’s cluster runs pods that reach the network, and is deleted whole', async () => {
    await using home = new TestHome();
    await asPlainUser(home);
    expect((await home.ok('doctor')).checks.filter(({ status }: any) => status === 'block')).toEqual([]);
    await home.ok('cluster', 'create', 'plain');
    expect(pidsTouching('default.plain').filter((pid) => statSync(`/proc/${pid}`).uid === 0)).toEqual([]);

    const kubectl = home.kubectl('plain');
    await runWebServer(kubectl);
    await expect.poll(() => fetchFrom(kubectl, 'web', 'http://web.default'), PATIENT).toBe('hello');
    expect(await fetchFrom(kubectl, 'web', `http://${OUTSIDE}`)).toBe('outside');
    // slirp4netns's name for the workstation's loopback, where the same server listens.
    expect(await fetchFrom(kubectl, 'web', 'http://10.0.2.2')).toBe('');

    await home.ok('cluster', 'stop', 'plain');
    await home.ok('cluster', 'start', 'plain');
    await expect.poll(() => fetchFrom(kubectl, 'web', 'http://web.default/ended'), PATIENT).toBe('cleanly');
    await home.ok('cluster', 'delete', 'plain', '--yes');
    expect([home.processes(), readdirSync(join(home.path, 'clusters'))]).toEqual([[], []]);
  });

  test('root’s cluster reaches the network too', async () => {
    await using home = new TestHome();
    const { launcher } = home;
    await asPlainUser(home);
    home.launcher = launcher;
    await home.ok('cluster', 'create', 'roots');
    await runWebServer(home.kubectl('roots'));
    expect(await fetchFrom(home.kubectl('roots'), 'web', `http://${OUTSIDE}`)).toBe('outside');
  });

  test('without /dev/net/tun the check warns, and the cluster works with no way out', async () => {
    await using home = new TestHome();
    const asRoot = await asPlainUser(home);
    await asRoot('chmod 600 /dev/net/tun');
    const { events, code } = await home.run('cluster', 'create', 'closed', '--json');
    expect([code, events.find((event) => event.id === 'outbound')]).toMatchObject([
      0,
      { status: 'warn', command: expect.stringContaining('chmod') },
    ]);
    const kubectl = home.kubectl('closed');
    await runWebServer(kubectl);
    await expect.poll(() => fetchFrom(kubectl, 'web', 'http://web.default'), PATIENT).toBe('hello');
    expect(await fetchFrom(kubectl, 'web', `http://${OUTSIDE}`)).toBe('');
  });

  test('without subordinate ids the check says why, and offers a cluster without nodes', async () => {
    await using home = new TestHome();
    const asRoot = await asPlainUser(home);
    await asRoot(': >/etc/subuid');
    const { code, stderr } = await home.run('cluster', 'create', 'demo');
    expect([code, home.clusterNames()]).toEqual([1, []]);
    expect(stderr).toMatch(/\/etc\/subuid.*usermod --add-subuids.*--set workers=0/s);
    await home.ok('cluster', 'create', 'demo', '--set', 'workers=0');
    expect(await home.kubectl('demo')('get', 'serviceaccount/default', '-o', 'name')).toBe('serviceaccount/default\n');
  });

  test('a plain user runs a charm on a cluster known only by its kubeconfig, which pulls from a private registry', async () => {
    await using home = new TestHome();
    await asPlainUser(home);
    const authority = await createCa('test authority');
    const { cert, key } = await issue(authority, { name: 'registry', hosts: [OUTSIDE] });
    const tls = { certificate: home.file('tls.crt', cert), key: home.file('tls.key', key) };
    await using registry = await startRegistry(home.file(''), { tls, address: OUTSIDE, enter: home.enter });
    const trusted = home.file('ca.crt', authority.cert);
    Object.assign(home.env, { SSL_CERT_FILE: trusted, NODE_EXTRA_CA_CERTS: trusted });
    await home.ok('cluster', 'create', 'theirs');

    // By its usual address it would be known as ours, and be handed the images directly.
    const kubeconfig = (await home.ok('cluster', 'kubeconfig', 'theirs')).kubeconfig.replace('127.0.0.1', 'localhost');
    const target = ['--kubeconfig', home.file('kubeconfig', kubeconfig)];
    const repository = ['--image-repository', `${registry.host}/team`, '--registry-username', REGISTRY_LOGIN.username];
    home.env.SLIPWAY_REGISTRY_PASSWORD = REGISTRY_LOGIN.password;
    await home.ok('model', 'add', 'shop', ...target, ...repository);
    delete home.env.SLIPWAY_REGISTRY_PASSWORD;
    const inModel = ['-m', 'shop', ...target];
    const { units } = await home.ok('app', 'deploy', '/mnt/checkout/assets/charms/hello', 'web', ...inModel);
    expect(units).toMatchObject([{ name: 'web/0', status: 'active' }]);
    expect((await home.ok('app', 'run', 'web/0', 'fetch', ...inModel)).results.page).toBe('Hello, world');

    const pulls = await home.kubectl('theirs')('get', 'events', '-n', 'shop', '--field-selector=reason=Pulled');
    for (const image of ['jujud-operator', 'charm-base']) {
      expect(pulls).toContain(`Successfully pulled image "${registry.host}/team/${image}:`);
    }
  });
});
