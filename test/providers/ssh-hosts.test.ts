// Hosts in trouble, with no cluster on them: cut connections, reboots, mounts, firewalls and other owners.
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { sha256, sha256OfFile } from '../../electron/engine/components/hash.ts';
import { writeOciArchive } from '../../electron/engine/components/install/oci-archive.ts';
import { cleanHost } from '../../electron/engine/platforms/ssh/host/clean.ts';
import { prepareHost, stagedPath, switchVersion } from '../../electron/engine/platforms/ssh/host/prepare.ts';
import { answersFor, connect, obstacles, signal, smallPayload } from '../support/machines/hosts.ts';
import { Lab, labObstacle } from '../support/machines/lab.ts';
import type { Machine } from '../support/machines/machine.ts';
import { changesSince, snapshot } from '../support/machines/snapshot.ts';

const owner = 'demo-1';
const containing = (text: string) => expect.stringContaining(text);
const VOLUMES = '/var/lib/slipway/volumes';
const PATIENTLY = { timeout: 120_000 };

describe.skipIf(labObstacle())('a host', () => {
  let lab: Lab;
  let machine: Machine;
  let host: ReturnType<typeof connect>;
  const run = (script: string) => host.run(script, { signal });
  const prepare = async (more = {}) => prepareHost(host, { owner, payload: await smallPayload(lab), signal, ...more });
  const clean = (more = {}) => cleanHost(host, { owner, keepStorage: false, signal, ...more });

  beforeEach(async () => {
    lab = await Lab.start(1);
    [machine] = lab.machines;
    host = connect(lab, `root@${machine.ip}`);
  });
  afterEach(async () => {
    await host.close();
    await lab[Symbol.asyncDispose]();
  });

  test('gets only the rest of a file after its cable was pulled in mid-send', async () => {
    const payload = await smallPayload(lab);
    await prepare();
    const contents = randomBytes(300 << 20);
    const large = {
      path: '/opt/slipway/bin/large',
      source: join(lab.folder, 'large'),
      sha256: sha256(contents),
      mode: 0o755,
    };
    writeFileSync(large.source, contents);
    host.lines.length = 0;

    const arrived = machine.run('until find /opt/slipway/store/part.* -size +10M | grep -q .; do sleep .02; done 2>&-');
    const preparing = prepare({ payload: { ...payload, files: [...payload.files, large] } });
    await arrived;
    await machine.cut();
    await expect.poll(() => host.lines, PATIENTLY).toContainEqual(containing('was cut'));
    await machine.reconnect();
    await preparing;

    const sent = host.lines.flatMap((line) => /^Sending ([\d.]+) MB/.exec(line)?.[1] ?? []).map(Number);
    expect(sent).toEqual([300, expect.toSatisfy((rest) => rest <= 290)]);
    expect(await run('sha256sum </opt/slipway/bin/large')).toContain(large.sha256);
  });

  test('never uses a file that arrives with the wrong hash, nor one that could not be read', async () => {
    const payload = await smallPayload(lab);
    writeFileSync(payload.files.at(-1)!.source, '#!/bin/sh\necho bad\n');
    await expect(prepareHost(host, { owner, payload, signal })).rejects.toMatchObject({ code: 'checksum-mismatch' });
    expect(await run('grep -rl "echo bad" /opt/slipway || true')).toBe('');
    await prepare();
    expect(await run('kubeadm')).toBe('one');

    async function* failing() {
      yield Buffer.from('half');
      throw new Error('The disk failed.');
    }
    await expect(host.run('cat', { signal, input: failing() })).rejects.toThrow('The disk failed.');
  });

  test('keeps a job running through a cut, and tells of one that a reboot ended', async () => {
    await prepare();
    const lines: string[] = [];
    const follow = { signal, onLine: (line: string) => lines.push(line) };
    const job = host.runToEnd('wait', 'echo one; until [ -e /run/go ]; do sleep .1; done; echo two', follow);
    await expect.poll(() => lines, PATIENTLY).toEqual(['one']);
    await machine.run(
      `kill -KILL $(ps -eo pid,args | awk '$2 == "sshd:" && $3 ~ /^root/ { print $1 }'); touch /run/go`,
    );
    await job;
    expect(lines).toEqual(['one', 'two']);

    const lost = host.runToEnd('sleep', 'echo three; sleep 600', follow).catch((error) => error);
    await expect.poll(() => lines, PATIENTLY).toContain('three');
    await machine.reboot();
    expect(await lost).toMatchObject({ code: 'job-lost' });
    expect(
      await run('systemctl start multi-user.target; systemctl is-active containerd; cat /proc/sys/net/ipv4/ip_forward'),
    ).toBe('active\n1');
    await host.forgetJob('sleep', signal);
    await host.runToEnd('sleep', 'echo four', follow);
    expect(await host.jobState('sleep', signal)).toBe('succeeded');
  });

  test('as a node, keeps its programs until the switch, and unpins the images of the version before last', async () => {
    const payloadOf = async (version: string) => {
      const [name, archive] = [`example.test/proxy:${version}`, join(lab.folder, `${version}.tar`)];
      await writeOciArchive(archive, [
        { name, layers: [[{ type: 'file', path: 'v', contents: version }]], config: {} },
      ]);
      return {
        ...(await smallPayload(lab, version)),
        images: [{ names: [name], archive, sha256: await sha256OfFile(archive) }],
      };
    };
    const [first, second, third] = await Promise.all(['1', '2', '3'].map(payloadOf));
    const pinned = () => run(`ctr -n k8s.io images list | awk '/proxy.*pinned/ { print $1 }'`);
    await prepare({ payload: first });
    await run('mkdir /var/lib/kubelet; touch /var/lib/kubelet/config.yaml');
    const runtime = await run('systemctl show -p MainPID containerd');

    await prepare({ payload: second });
    expect(await run(`kubeadm; ${stagedPath(second, 'kubeadm')}`)).toBe('1\n2');
    await switchVersion(host, { owner, payload: second, signal });
    expect(await run(`kubeadm; test ! -e ${stagedPath(first, 'kubeadm')}`)).toBe('2');
    expect(await pinned()).toBe('example.test/proxy:1\nexample.test/proxy:2');
    await switchVersion(host, { owner, payload: third, signal });
    expect(await pinned()).toBe('example.test/proxy:2\nexample.test/proxy:3');
    expect(await run('systemctl show -p MainPID containerd')).toBe(runtime);
  });

  test('is cleaned of the cluster’s rules, address and mounts, and of nothing that is the user’s', async () => {
    await run(
      'mkdir -p /srv/share /opt/slipway /var/lib/kubelet; echo precious | tee /srv/share/data /opt/slipway/slipway',
    );
    const before = await snapshot(machine);
    await prepare({ virtualIp: lab.virtualIp });
    await run(`
      mkdir -p '/var/lib/kubelet/pods/a b/nfs' ${VOLUMES}/mounted ${VOLUMES}/plain
      mount --bind /srv/share '/var/lib/kubelet/pods/a b/nfs'; mount --bind /srv/share ${VOLUMES}/mounted
      ip address add ${lab.virtualIp}/32 dev eth0; ip link add flannel.1 type vxlan id 1 dstport 8472
      iptables -t nat -N KUBE-SERVICES; iptables -t nat -A OUTPUT -m comment --comment 'a "b"' -j KUBE-SERVICES
      ipset create KUBE-SRC-A hash:ip; iptables -N KUBE-NWPLCY-A; iptables -A KUBE-NWPLCY-A -m set --match-set KUBE-SRC-A src
      iptables -A INPUT -p tcp --dport 81 -j DROP
      systemd-run -q --collect --slice kubepods.slice sleep 600; touch /etc/kubernetes/replaced`);
    await host.writeFile('/etc/kubernetes/replaced', 'new', { signal });
    await clean();

    expect(await run(`cat /srv/share/data; ls ${VOLUMES}`)).toBe('precious\nmounted');
    const rules = await machine.inNetwork('nft', 'list', 'ruleset');
    expect(rules).toContain('dport 81');
    expect(rules).not.toMatch(/KUBE|table ip nat/);
    await machine.inNetwork('nft', 'flush', 'ruleset');
    await run(`umount ${VOLUMES}/mounted; rm -r /var/lib/slipway`);
    expect(await changesSince(before, machine)).toEqual([]);
  });

  test('keeps the volumes that one cluster left when a later one destroys its own, also when cleaned by hand', async () => {
    await prepare();
    await run(`mkdir ${VOLUMES}/old ${VOLUMES}/empty; echo data >${VOLUMES}/old/file`);
    await machine.run('sh /var/lib/slipway/host/clean');
    expect(await obstacles(answersFor(lab, [machine.address]))).toEqual({});

    await prepare({ owner: 'demo-2' });
    await run(`mkdir ${VOLUMES}/new`);
    await clean({ owner: 'demo-2' });
    expect(await run(`ls ${VOLUMES}; cat ${VOLUMES}/old/file`)).toBe('empty\nold\ndata');
  });

  test.each([
    ['k3s', 'touch /etc/systemd/system/k3s-agent.service'],
    ['another Kubernetes cluster', 'mkdir /etc/kubernetes; touch /etc/kubernetes/kubelet.conf'],
    ['Docker', 'touch /lib/systemd/system/docker.service /lib/systemd/system/containerd.service'],
  ])('with %s is refused untouched', async (what, install) => {
    await run(install);
    const before = await snapshot(machine);
    expect(await obstacles(answersFor(lab, [machine.address]))).toEqual({ 'hosts.0.in-use': containing(what) });
    await expect(prepare()).rejects.toMatchObject({ code: 'host-taken', message: containing(what) });
    expect(await clean()).toBe('not-ours');
    expect(await changesSince(before, machine)).toEqual([]);
  });

  test('fails its checks for a firewall, a taken port, a clone’s identity and a virtual IP that is in use', async () => {
    const [clone, silent] = [await lab.add(), await lab.add()];
    const answers = answersFor(lab, [machine.address, clone.address], { variables: { VIRTUAL_IP: lab.virtualIp } });
    expect(await obstacles(answers)).toEqual({});

    const drop = (on: Machine, rule: string) =>
      on.inNetwork('nft', `table ip mine { chain in { type filter hook input priority 0; ${rule} drop; }; }`);
    await drop(machine, `ip saddr ${clone.ip} tcp dport 6443`);
    await drop(silent, '');
    await silent.run(`ip address add ${lab.virtualIp}/24 dev eth0`);
    await clone.run(
      `hostname host1; cat >/etc/machine-id; systemd-run -q --socket-property ListenStream=10250 true`,
      await machine.run('cat /etc/machine-id'),
    );
    expect(await obstacles(answers)).toEqual({
      'hosts.0.reach': `${clone.ip} cannot reach ${machine.ip} at ${machine.ip}, on TCP 6443.`,
      'hosts.1.ports': containing('10250/tcp'),
      'hosts.1.name': expect.stringMatching(/both named host1.*same machine id/),
      'api-address': `Something already has the address ${lab.virtualIp}.`,
    });

    // The kernel still remembers the former holder.
    await silent.powerOff();
    expect(await obstacles(answers)).not.toHaveProperty(['api-address']);
  });
});
