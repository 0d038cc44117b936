// The test machines themselves, where no cluster's test would notice a fault.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Started, succeeded } from '../support/command.ts';
import { CHECKOUT } from '../support/home.ts';
import { parentCgroups } from '../support/machines/cgroups.ts';
import { Lab, labObstacle } from '../support/machines/lab.ts';
import { changesSince, snapshot } from '../support/machines/snapshot.ts';
import { isRunning } from '../support/processes.ts';

/** As a runc does that is killed at the wrong moment. Only on cgroup v1 does that keep a process from dying. */
const FREEZE_A_PROCESS = `cd /sys/fs/cgroup/freezer || exit 0
  mkdir stuck; sleep inf <&- >&- 2>&- & echo $! >stuck/cgroup.procs; echo FROZEN >stuck/freezer.state`;

describe.skipIf(labObstacle())('a test machine', () => {
  test('carries out its user data once, however often it boots', async () => {
    await using lab = await Lab.start(0);
    const userData =
      '## template: jinja\n#cloud-config\nruncmd: ["echo {{ ds.meta_data.local_hostname }} >>/root/ran"]';
    const machine = await lab.add({ name: 'seeded', cloudInit: { userData } });
    await machine.run('cloud-init status --wait');
    await machine.run(FREEZE_A_PROCESS);
    await machine.reboot();
    expect(await machine.run('cloud-init status --wait >/dev/null; cat /root/ran')).toBe('seeded\n');
  });

  test("shows what was changed on it, and may not change the kernel's settings", async () => {
    await using lab = await Lab.start(1);
    const [machine] = lab.machines;
    const before = await snapshot(machine);
    await machine.run(`touch /opt/left; ip link add left type bridge; systemd-run --unit=left sleep inf
      sysctl net.ipv4.conf.all.route_localnet=1`);
    await machine.inNetwork('nft', 'add', 'table', 'ip', 'left');
    expect(await changesSince(before, machine)).toEqual(
      expect.arrayContaining([
        '+ file /opt/left 644 0:0 0 bytes',
        '+ interface left',
        '+ unit left.service active',
        '+ process sleep',
        '+ sysctl net.ipv4.conf.all.route_localnet = 1',
        '+ firewall table ip left {',
      ]),
    );
    expect((await machine.attempt('test -w /proc/sys/vm/overcommit_memory')).code).toBe(1);
  });

  test('leaves no process, cgroup or file when its test is killed', async () => {
    const script = `const { Lab } = await import(${JSON.stringify(join(CHECKOUT, 'test/support/machines/lab.ts'))});
      const lab = await Lab.start(1);
      await lab.machines[0].run(${JSON.stringify(FREEZE_A_PROCESS)});
      console.log(JSON.stringify({ folder: lab.folder, pid: lab.machines[0].pid }));`;
    const owner = new Started([process.execPath, '--input-type=module', '--eval', script], process.env);
    await Promise.race([once(owner.child.stdout!, 'data'), owner.done.then(succeeded)]);
    const { folder, pid } = JSON.parse(owner.stdout);
    const paths = [folder, ...parentCgroups().map((parent) => join(parent, basename(folder)))];
    const left = () => [...paths.filter(existsSync), ...[pid].filter(isRunning)];
    expect(left()).toHaveLength(paths.length + 1);

    await owner.signal('SIGKILL');
    await expect.poll(left, { timeout: 60_000 }).toEqual([]);
  });
});
