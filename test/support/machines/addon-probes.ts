// Shows that an `ssh` cluster's own add-ons work, with one pod on each of two hosts. The nodes need the toolbox image.
import { expect } from 'vitest';
import type { Kubectl } from '../home.ts';
import { fetchFrom, toolboxPod } from '../pods.ts';
import type { Machine } from './machine.ts';
import { PATIENTLY } from './ssh-cluster.ts';

const HOST_PORT = 8088;
const LARGE = 300_000;
const VOLUMES = '/var/lib/slipway/volumes';

/** `/cgi-bin/peer` answers with the address that the request came from. */
const SERVER = `mkdir -p /tmp/www/cgi-bin; cd /tmp/www; hostname >index.html; head -c ${LARGE} /dev/zero | tr '\\0' x >large
  printf '#!/bin/sh\\necho; echo $REMOTE_ADDR' >cgi-bin/peer; chmod +x cgi-bin/peer
  trap exit TERM; httpd -f -p 0.0.0.0:8080 & wait`;

function server(name: string, node: string, container: object = {}, spec: object = {}) {
  const ports = [{ containerPort: 8080, hostPort: HOST_PORT }];
  const pod = toolboxPod(
    name,
    SERVER,
    { ports, ...container },
    {
      nodeSelector: { 'kubernetes.io/hostname': node },
      tolerations: [{ operator: 'Exists' }],
      securityContext: { runAsUser: 1234 },
      ...spec,
    },
  );
  const service = { selector: { app: name }, ports: [{ port: 80, targetPort: 8080 }] };
  return [pod, { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec: service }];
}

export function networkPolicy(name: string, app: string, spec: object, namespace = 'default') {
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { name, namespace },
    spec: { podSelector: { matchLabels: { app } }, ...spec },
  };
}

/** The pod `left` is on the first machine, and `right`, which has a volume, on the second. Each has a Service. */
export class AddonProbes {
  readonly #kubectl: Kubectl;
  readonly #left: Machine;
  readonly #right: Machine;

  constructor(kubectl: Kubectl, [left, right]: Machine[]) {
    this.#kubectl = kubectl;
    this.#left = left;
    this.#right = right;
  }

  async start() {
    const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '10Mi' } } };
    await this.#kubectl.apply(
      { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'right' }, spec: claim },
      ...server('left', this.#left.name),
      ...server(
        'right',
        this.#right.name,
        { volumeMounts: [{ name: 'data', mountPath: '/data' }] },
        { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'right' } }] },
      ),
    );
    await this.#kubectl('wait', '--for=condition=Ready', 'pod/left', 'pod/right', '--timeout=240s');
    await this.#in('right', 'mkdir -m 700 /data/private; echo kept >/data/private/note');
  }

  async #in(pod: string, script: string) {
    return (await this.#kubectl('exec', pod, '--', 'sh', '-ec', script)).trim();
  }

  #fetches(pod: string, url: string) {
    return expect.poll(() => fetchFrom(this.#kubectl, pod, url), { ...PATIENTLY, message: `${pod} to ${url}` });
  }

  async expectTraffic() {
    await this.#fetches('left', 'http://right.default.svc.cluster.local').toBe('right');
    await this.#fetches('right', 'http://left').toBe('left');
    const [left, right] = await Promise.all(['left', 'right'].map((pod) => this.#in(pod, 'hostname -i')));
    // Between pods the source address is kept, and on the way out of the cluster it becomes the host's.
    await this.#fetches('left', `http://${right}:8080/cgi-bin/peer`).toBe(left);
    await this.#fetches('left', `http://${this.#right.ip}:${HOST_PORT}/cgi-bin/peer`).toBe(this.#left.ip);
    // Hairpin traffic, through a Service and through a hostPort.
    await this.#fetches('right', 'http://right.default.svc.cluster.local').toBe('right');
    await this.#fetches('right', `http://${this.#right.ip}:${HOST_PORT}`).toBe('right');

    await this.#fetches('left', 'http://right/large').toHaveLength(LARGE);
    const mtu = 'cat /sys/class/net/eth0/mtu';
    expect(Number(await this.#in('right', mtu))).toBe(Number(await this.#right.run(mtu)) - 50);

    const service = await this.#kubectl('get', 'service', 'right', '-o', 'jsonpath={.spec.clusterIP}');
    for (const host of [this.#left, this.#right])
      expect(await host.run(`timeout 10 /opt/slipway/bin/busybox wget -qO- http://${service}`)).toBe('right\n');
  }

  /** Denies traffic from `left` to `right` at one end, then allows it, and leaves no policy. */
  async expectPolicy(direction: 'Ingress' | 'Egress') {
    const url = `http://${await this.#in('right', 'hostname -i')}:8080`;
    const [app, peer, side] = direction === 'Ingress' ? ['right', 'left', 'from'] : ['left', 'right', 'to'];
    const allowing = (other: string) => {
      const rule = { [side]: [{ podSelector: { matchLabels: { app: other } } }], ports: [{ port: 8080 }] };
      return networkPolicy('probe', app, { policyTypes: [direction], [direction.toLowerCase()]: [rule] });
    };
    await this.#fetches('left', url).toBe('right');
    await this.#kubectl.apply(allowing('nobody'));
    await this.#fetches('left', url).toBe('');
    // The other way is not restricted, which also shows that the silence above was the policy's.
    await this.#fetches('right', 'http://left').toBe('left');
    await this.#kubectl.apply(allowing(peer));
    await this.#fetches('left', url).toBe('right');
    await this.#kubectl('delete', 'networkpolicy', 'probe');
  }

  async expectMetrics() {
    const top = (kind: string) =>
      expect.poll(async () => (await this.#kubectl.attempt('top', kind, '--no-headers')).stdout, PATIENTLY);
    for (const { name } of [this.#left, this.#right])
      await top('nodes').toMatch(new RegExp(`^${name} +\\d+m .* \\d+Mi `, 'm'));
    await top('pods').toMatch(/^left +\d+m +\d+Mi[^]*^right +\d+m +\d+Mi/m);
  }

  async expectVolume() {
    expect(await this.#in('right', 'cat /data/private/note')).toBe('kept');
    const onHost = `stat -c %a ${VOLUMES}; cat ${VOLUMES}/*_default_right/private/note`;
    expect(await this.#right.run(onHost)).toBe('700\nkept\n');
  }

  /** Deletes the pods and the claim, and sees the volume and its folder go. */
  async finish() {
    const volume = await this.#kubectl('get', 'pvc', 'right', '-o', 'jsonpath={.spec.volumeName}');
    await this.#kubectl('delete', 'pod/left', 'pod/right', 'service/left', 'service/right', 'pvc/right');
    await this.#kubectl('wait', '--for=delete', `pv/${volume}`, '--timeout=240s');
    expect(await this.#right.run(`ls ${VOLUMES}`)).not.toContain(volume);
  }
}
