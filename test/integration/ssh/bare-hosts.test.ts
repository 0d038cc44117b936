// Reaching, checking, preparing and cleaning hosts, with no cluster on them.
import { readFileSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { cleanHost } from '../../../electron/engine/platforms/ssh/host/clean.ts';
import { prepareHost } from '../../../electron/engine/platforms/ssh/host/prepare.ts';
import { shellWord } from '../../../shared/common/shell.ts';
import { TestHome } from '../../support/home.ts';
import { answersFor, connect, obstacles, signal, smallPayload } from '../../support/machines/hosts.ts';
import { Lab, labObstacle } from '../../support/machines/lab.ts';
import type { Machine } from '../../support/machines/machine.ts';
import { changesSince, snapshot } from '../../support/machines/snapshot.ts';
import { typeInto } from '../../support/terminal.ts';

const containing = (text: string) => expect.stringContaining(text);

describe.skipIf(labObstacle())('bare hosts', () => {
  let lab: Lab;
  let one: Machine;
  let two: Machine;

  beforeAll(async () => {
    lab = await Lab.start(2);
    [one, two] = lab.machines;
  });
  afterAll(() => lab?.[Symbol.asyncDispose]());

  test('a script runs as root with its input, whatever the rc files print, and is in no arguments', async () => {
    await two.run(`echo 'printf "Connection refused"; printf noise >&2' >/home/admin/.bashrc`);
    await using host = connect(lab, two.address);
    const script = `id -u; cat; echo; ps -eo args | grep -c 's3c[r]et' || true; echo s3cret-warning >&2`;
    expect(await host.run(script, { signal, input: 'it’s "text"' })).toBe('0\nit’s "text"\n0');
    expect(host.lines).toEqual(['s3cret-warning']);
    await expect(host.run('echo why >&2; exit 255', { signal, what: 'try' })).rejects.toMatchObject({
      code: 'host-script-failed',
      exitCode: 255,
      message: `Could not try on ${two.address}: why`,
    });
    const hangUp = 'kill -KILL $(ps -eo pid,args | awk \'$2 == "sshd:" && $3 ~ /^admin/ { print $1 }\'); sleep 5';
    await expect(host.run(hangUp, { signal })).rejects.toMatchObject({ code: 'ssh-cut' });
    expect(await host.run('echo again', { signal })).toBe('again');
  });

  test('each way in which a login fails is named, and one host under two addresses is found', async () => {
    await two.run(
      'useradd -m guest; cp -r /home/admin/.ssh /home/guest; chown -R guest /home/guest; usermod -p "*" guest',
    );
    const addresses = [one.address, `root@${one.ip}`, `nobody@${two.ip}`, `guest@${two.ip}`, `ssh://${two.ip}:23`];
    expect(await obstacles(answersFor(lab, addresses))).toEqual({
      'hosts.1.name': `root@${one.ip} and ${one.address} are the same host.`,
      'hosts.2.ssh': containing('accepts none of your SSH keys'),
      'hosts.3.ssh': containing('asks for a password'),
      'hosts.4.ssh': containing('was refused'),
    });
  });

  test('only a fingerprint or a yes at a terminal approves a key, also behind a jump host, and never a changed one', async () => {
    await using home = new TestHome();
    const knownHosts = home.file('known_hosts', '# no newline');
    const careless = `UserKnownHostsFile ${knownHosts}\nStrictHostKeyChecking no\nHashKnownHosts yes\n`;
    const config = home.file(
      'config',
      `${careless}${readFileSync(lab.sshConfig, 'utf8')}Host host2\n  ProxyJump host1\n`,
    );
    // The range keeps each create from going further than its checks.
    const variables = { SSH_CONFIG: config, POD_CIDR: '10.200.0.0/16' };
    const args = [
      'cluster',
      'create',
      '--yes',
      '-f',
      home.file('servers.yaml', JSON.stringify(answersFor(lab, ['host2'], { variables }))),
    ];
    const create = async (...more: string[]) => (await home.run('--json', ...args, ...more)).result;
    const [ofJump, ofHost] = await Promise.all(
      [one, two].map(
        async (machine) => (await machine.run('ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub')).split(' ')[1],
      ),
    );

    const refused = await create('--host-key', ofHost);
    expect(refused.error.remedy).toContain(`--host-key ${ofJump}`);
    expect(refused.checks).toContainEqual(
      expect.objectContaining({
        hostKey: { address: 'host2', name: one.ip, type: 'ED25519', fingerprint: ofJump, file: knownHosts },
      }),
    );
    expect(readFileSync(knownHosts, 'utf8')).toBe('# no newline');

    const command = [...home.launcher, ...args, '--host-key', ofJump].map(shellWord).join(' ');
    const { screen } = await typeInto(command, [['Is that the right key?', 'y\n']], { env: home.env });
    expect(screen).toContain(`Fingerprint: ${ofHost}`);
    expect(screen).toContain('overlaps a network of host2');
    const [comment, first, second] = readFileSync(knownHosts, 'utf8').split('\n');
    expect([comment, first.slice(0, 3), second.slice(0, 3)]).toEqual(['# no newline', '|1|', '|1|']);

    const changed = `${first}\n${second.split(' ')[0]} ${first.split(' ').slice(1).join(' ')}\n`;
    writeFileSync(knownHosts, changed);
    expect((await create('--host-key', ofHost)).error).toMatchObject({
      message: containing(`The host key of ${two.ip} is not the one in your known_hosts`),
      remedy: containing('ssh-keygen -f'),
    });
    expect(readFileSync(knownHosts, 'utf8')).toBe(changed);
  });

  test('a host is prepared once, belongs to one cluster, and is left as it was', async () => {
    await one.run('mkdir /etc/containerd; echo mine >/etc/containerd/config.toml');
    const before = await snapshot(one);
    await using host = connect(lab, one.address);
    const payload = await smallPayload(lab);
    const outcomes = await Promise.allSettled(
      ['a-1', 'b-2'].map((owner) => prepareHost(host, { owner, payload, signal })),
    );
    const [owner, other] = outcomes[0].status === 'fulfilled' ? ['a-1', 'b-2'] : ['b-2', 'a-1'];
    expect(outcomes.filter(({ status }) => status === 'rejected')).toMatchObject([{ reason: { code: 'host-taken' } }]);
    expect(await host.run('ctr -n k8s.io images list | grep toolbox', { signal })).toContain('pinned=pinned');

    host.lines.length = 0;
    await prepareHost(host, { owner, payload, signal });
    expect(host.lines).toEqual([]);
    const answers = answersFor(lab, [one.address]);
    expect(await obstacles(answers, { owner })).toEqual({});
    expect(await obstacles(answers)).toEqual({ 'hosts.0.in-use': containing(owner) });
    expect(await cleanHost(host, { owner: other, keepStorage: false, signal })).toBe('not-ours');

    const job = () => host.runToEnd('count', 'echo x >>/run/slipway-count; echo abcdef.0123456789abcdef', { signal });
    await Promise.all([job(), job()]);
    expect(await one.run('cat /run/slipway-count; rm /run/slipway-count')).toBe('x\n');
    expect(host.lines).toEqual(['abcdef.****', 'abcdef.****']);

    expect(await cleanHost(host, { owner, keepStorage: false, signal })).toBe('cleaned');
    expect(await changesSince(before, one)).toEqual([]);
  });
});
