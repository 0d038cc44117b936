import { expect, test } from 'vitest';
import { createCa, issue } from '../../../electron/engine/system/certificates.ts';
import { TestHome } from '../../support/home.ts';
import { asPlainUser, OUTSIDE } from '../../support/plain-user.ts';
import { REGISTRY_LOGIN, startRegistry } from '../../support/models/registry.ts';

// Only root can make the plain user and the network that the registry is on.
test.runIf(process.getuid!() === 0)(
  'a plain user runs a charm on a cluster known only by its kubeconfig, which pulls from a private registry',
  async () => {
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
  },
);
