// What `cluster create` asks before it starts. The datastore does not exist, so each attempt ends at the checks.
import { afterAll, expect, test } from 'vitest';
import { shellWord } from '../../../shared/common/shell.ts';
import { TestHome } from '../../support/home.ts';
import { type Replies, typeInto } from '../../support/terminal.ts';
import { startVcsim } from '../../support/clouds/vcsim.ts';

const vcsim = await startVcsim();
afterAll(() => vcsim[Symbol.asyncDispose]());

const { VSPHERE_TLS_THUMBPRINT: thumbprint, ...variables } = vcsim.variables;
const CREATE = ['cluster', 'create', 'demo', '--platform', 'vsphere'];

function newHome() {
  const home = new TestHome();
  Object.assign(home.env, variables, { VSPHERE_DATASTORE: 'no-such-datastore', SLIPWAY_KEYCHAIN: 'off' });
  return home;
}

function onTerminal(home: TestHome, replies: Replies) {
  return typeInto([...home.launcher, ...CREATE].map(shellWord).join(' '), replies, { env: home.env });
}

test('on a terminal it asks for the password unseen, where to keep it, and about the thumbprint', async () => {
  await using home = newHome();
  const { code, screen } = await onTerminal(home, [
    ['Password (VSPHERE_PASSWORD): ', `${vcsim.password}\r`],
    ['[file/ask]', 'ask\r'],
    ['[y/N]', 'y\r'],
  ]);
  expect(screen).toContain(`Thumbprint: ${thumbprint}`);
  expect(screen).toContain('no-such-datastore');
  expect(screen).not.toContain(vcsim.password.slice(-8));
  expect(code).toBe(1);
});

test('Ctrl-C at the password changes nothing', async () => {
  await using home = newHome();
  expect(await onTerminal(home, [['(VSPHERE_PASSWORD): ', 'half\x03']])).toMatchObject({ code: 130 });
  expect(home.clusterNames()).toEqual([]);
});

test('with no terminal it says where the secrets go, and --yes approves no thumbprint', async () => {
  await using home = newHome();
  Object.assign(home.env, vcsim.env);
  const { code, stderr } = await home.run(...CREATE, '--yes');
  expect(stderr).toMatch(/There is no keychain to use.*a file that only you can read/);
  expect(stderr).toContain(`--set VSPHERE_TLS_THUMBPRINT=${thumbprint}`);
  expect(code).toBe(1);

  const insisting = await home.run('--json', ...CREATE, '--secrets', 'keychain');
  expect(insisting).toMatchObject({ code: 2, result: { error: { code: 'no-keychain' } } });
});
