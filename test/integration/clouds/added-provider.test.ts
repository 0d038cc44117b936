// The real vSphere manager and its components file, added as if Slipway had never heard of them.
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { watchForCanary } from '../../support/clouds/canary.ts';
import { TestHome } from '../../support/home.ts';
import { startVcsim } from '../../support/clouds/vcsim.ts';

const manager = await componentFile('vsphere', 'bin/vsphere');
const components = await componentFile('vsphere', 'components.yaml');

test('an added provider is a platform that reaches its cloud, and stays while a cluster needs it', async () => {
  await using home = new TestHome();
  const vcsim = home.afterwards.use(await startVcsim({ password: "it's: #1 a$b$&c added" }));
  using canary = watchForCanary(vcsim.password);
  const template = home.file(
    'mine.yaml',
    readFileSync(await componentFile('addons', 'vsphere/templates/cluster-template.yaml')),
  );
  await home.ok('components', 'add', 'mine', '--manager', manager, '--components', components, '--template', template);
  rmSync(template);

  const create = ['--json', 'cluster', 'create', 'demo', '--platform', 'mine'];
  const unanswered = await home.run(...create);
  expect(unanswered.code).toBe(2);
  expect(unanswered.result.error.message).toMatch(/VSPHERE_PASSWORD[^]*VSPHERE_DATASTORE/);

  Object.assign(home.env, vcsim.variables, vcsim.env, {
    VSPHERE_FOLDER: '/DC0/vm',
    VSPHERE_SSH_AUTHORIZED_KEY: 'ssh-ed25519 AAAA',
    VSPHERE_STORAGE_POLICY: 'vSAN Default Storage Policy',
    CPI_IMAGE_K8S_VERSION: 'v1.34.0',
  });
  const creating = home.start(...create);
  // The infrastructure is ready only once the manager has signed in to vCenter.
  await creating.untilStep('control-plane');
  const { stdout } = await creating.signal('SIGINT');
  canary.search(home);
  expect(await canary.findings({ texts: [stdout] })).toEqual([]);

  expect((await home.run('components', 'remove', 'mine')).stderr).toContain(
    'These clusters need the provider mine: demo',
  );
  appendFileSync(join(home.path, 'providers/mine/bin/manager'), 'x');
  expect((await home.ok('components', 'list')).added).toEqual([{ name: 'mine', state: 'damaged' }]);
  const tampered = await home.run('--json', 'cluster', 'resume', 'demo');
  expect(tampered.result.error).toMatchObject({
    code: 'component-damaged',
    message: expect.stringContaining('has changed'),
  });

  await home.ok('cluster', 'delete', 'demo', '--yes', '--abandon');
  await home.ok('components', 'remove', 'mine');
  expect((await home.run(...create)).result.error.message).toContain('There is no platform "mine"');
});

test('what cannot be a provider is refused, and nothing is kept', async () => {
  await using home = new TestHome();
  const refused = async (...args: string[]) => {
    const { code, stderr } = await home.run('components', 'add', ...args);
    expect(code).toBe(2);
    return stderr;
  };
  const other = home.file('other.yaml', 'apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n');
  expect(await refused('aws', '--manager', manager, '--components', components)).toContain("Slipway's own");
  expect(await refused('../up', '--manager', manager, '--components', components)).toContain('not a name');
  expect(await refused('mine', '--manager', manager)).toContain('--components');
  expect(await refused('mine', '--manager', home.file('absent'), '--components', components)).toContain('no such file');
  expect(await refused('mine', '--manager', home.file('text', '# notes'), '--components', components)).toContain(
    'does not run',
  );
  expect(await refused('mine', '--manager', manager, '--components', other)).toContain('no CustomResourceDefinition');
  expect(readdirSync(join(home.path, 'providers'))).toEqual([]);
});

test('Nutanix takes a manager alone', async () => {
  await using home = new TestHome();
  await home.ok('components', 'add', 'nutanix', '--manager', manager);
  expect(existsSync(join(home.path, 'providers/nutanix/bin/manager'))).toBe(true);
  await home.ok('components', 'remove', 'nutanix');
  expect(readdirSync(join(home.path, 'providers'))).toEqual([]);
});
