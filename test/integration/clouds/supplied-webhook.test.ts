// A real manager that serves its webhook on every interface, run by a plain user in a network namespace of the test's.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { succeeded } from '../../support/command.ts';
import { TestHome } from '../../support/home.ts';
import { asPlainUser, OUTSIDE } from '../../support/plain-user.ts';

/** Our build, with the address that our edit gives it overwritten by one of the same length that means "any". */
async function exposedManager() {
  const program = readFileSync(await componentFile('vsphere', 'bin/vsphere'));
  for (let at; (at = program.indexOf('127.0.0.1')) >= 0;) program.write('::0:0:0:0', at);
  return program;
}

/** Stands for a resolver and a proxy on loopback, and prints what it gets from them from a network of its own. */
const VISITOR = `
import { createSocket } from 'node:dgram';
import { mkdtempSync } from 'node:fs';
import { createServer } from 'node:http';
import { Child } from '/mnt/checkout/shared/node/process/child.ts';
import { inOwnNetwork } from '/mnt/checkout/shared/node/process/own-network.ts';

const resolver = createSocket('udp4', (query, from) => {
  const head = query.subarray(0, query.indexOf(0, 12) + 5);
  const answer = head.at(-3) === 1 ? [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 9, 0, 4, ...'${OUTSIDE}'.split('.')] : [];
  head.set([0x81, 0x80, 0, 1, 0, Math.sign(answer.length), 0, 0, 0, 0], 2);
  resolver.send(Buffer.concat([head, Buffer.from(answer)]), from.port, from.address);
}).bind(53, '127.0.0.53');
createServer((_, response) => response.end('loopback')).listen(3128, '127.0.0.1');
const visit = "for (const host of ['cloud.test', 'localhost:3128']) console.log(await (await fetch('http://' + host)).text())";
const command = { program: process.execPath, args: ['--input-type=module', '-e', visit], env: {} };
await new Child(inOwnNetwork(command, mkdtempSync(process.argv[2]), [9443]), console.log).exited;
process.exit();
`;

test.runIf(process.getuid!() === 0)('from its own network, a program reaches loopback and names', async () => {
  await using home = new TestHome();
  const asRoot = await asPlainUser(home);
  await asRoot(`echo 'nameserver 127.0.0.53' >${home.file('resolv.conf')}
    mount --bind ${home.file('resolv.conf')} /etc/resolv.conf`);
  const visit = home.spawn(['/mnt/node/bin/node', home.file('visitor.mjs', VISITOR), home.file('network-')]);
  expect(succeeded(await visit.done).stdout).toMatch(/^outside\nloopback\n$/m);
});

test.runIf(process.getuid!() === 0)('its webhook answers on loopback alone, or the user must consent', async () => {
  await using home = new TestHome();
  const asRoot = await asPlainUser(home);
  Object.assign(home.env, { VSPHERE_USERNAME: 'ann', VSPHERE_PASSWORD: 'secret' });
  const add = [
    ...['components', 'add', 'mine', '--manager', home.file('manager', await exposedManager())],
    ...['--components', home.file('parts.yaml', readFileSync(await componentFile('vsphere', 'components.yaml')))],
  ];
  const run = ['--json', '--yes', 'system', 'run', '--platform', 'mine'];

  /** Where the webhook takes a connection. Either way, its refusal must come back through the API server. */
  async function reachedAt() {
    const system = home.start(...run);
    const kubectl = home.kubectl((await system.until(({ type }) => type === 'ready')).kubeconfig);
    const { webhooks } = await kubectl.json(
      'get',
      'validatingwebhookconfiguration',
      'capv-validating-webhook-configuration',
    );
    const { port } = new URL(webhooks[0].clientConfig.url);
    const spec = { template: { spec: { template: 't', providerID: 'taken', network: { devices: [] } } } };
    const kind = { apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta1', kind: 'VSphereMachineTemplate' };
    await expect(kubectl.apply({ ...kind, metadata: { name: 'a' }, spec })).rejects.toThrow(
      'cannot be set in templates',
    );
    const tries = `for host in 127.0.0.1 ${OUTSIDE}; do bash -c ": </dev/tcp/$host/${port}" && echo $host; done; :`;
    const hosts = (await asRoot(tries)).trim().split('\n');
    await system.signal('SIGINT');
    expect(await asRoot('ss -Hltn')).toMatch(/^[^\n]*:80 [^\n]*\n$/);
    return hosts;
  }

  await home.ok(...add);
  expect(await reachedAt()).toEqual(['127.0.0.1']);

  await asRoot('chmod 600 /dev/net/tun');
  const refused = { code: 2, result: { error: { code: 'webhook-exposed', message: expect.stringContaining('tun') } } };
  expect(await home.run('--json', '--yes', ...add)).toMatchObject(refused);
  const started = await home.run(...run);
  expect(started).toMatchObject(refused);
  const advice = /`slipway (.*)`/.exec(started.result.error.remedy)![1];
  succeeded(await home.spawn(['sh', '-c', `"$@" ${advice}`, 'sh', ...home.launcher]).done);
  expect(await reachedAt()).toEqual(['127.0.0.1', OUTSIDE]);
});
