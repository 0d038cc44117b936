// A cloud on loopback: Debian's own OpenStack services, with Nova's fake hypervisor.
import { spawn } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, mkdtempDisposableSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openStackRoot, setUpOpenStackRoot } from '../../../scripts/setup/openstack-root.ts';

const SERVICES = { identity: '5000/v3', image: '9292/v2', network: '9696/v2.0', compute: '8774/v2.1' };
const ENTER =
  'mount --bind "$1" "$0/tmp" && mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc" && exec chroot "$0" python3 /tmp/services.py';

export type Api = (service: keyof typeof SERVICES, request: string, body?: object | string) => Promise<any>;

/** `request` is such as `POST networks`. A text is sent as an image's data. */
async function signIn(address: string, name: string, password: string, project: string): Promise<Api> {
  let token = '';
  const api: Api = async (service, request, body) => {
    const [method, path] = request.split(' ');
    const isData = typeof body === 'string';
    const response = await fetch(`http://${address}:${SERVICES[service]}/${path}`, {
      method,
      headers: {
        'content-type': isData ? 'application/octet-stream' : 'application/json',
        'x-openstack-nova-api-version': '2.60',
        ...(token && { 'x-auth-token': token }),
      },
      body: isData ? body : JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${service} ${request}: ${response.status} ${text}`);
    token ||= response.headers.get('x-subject-token')!;
    return text && JSON.parse(text);
  };
  const domain = { id: 'default' };
  const identity = { methods: ['password'], password: { user: { name, password, domain } } };
  await api('identity', 'POST auth/tokens', { auth: { identity, scope: { project: { name: project, domain } } } });
  return api;
}

export async function startOpenStack() {
  await setUpOpenStackRoot(new AbortController().signal);
  await using stack = new AsyncDisposableStack();
  const folder = stack.use(mkdtempDisposableSync(join(tmpdir(), 'slipway-openstack-'))).path;
  copyFileSync(join(import.meta.dirname, 'openstack-services.py'), join(folder, 'services.py'));
  const prefix = `127.${randomInt(128, 192)}`;
  const [address, password] = [`${prefix}.0.1`, randomBytes(12).toString('hex')];
  const env = {
    PATH: '/usr/sbin:/usr/bin:/sbin:/bin',
    HOME: '/tmp',
    USER: 'root',
    EVENTLET_NO_GREENDNS: 'yes',
    ADDRESS: address,
    ADMIN_PASSWORD: password,
  };
  const apart = ['--mount', '--pid', '--kill-child'];
  const child = spawn('unshare', [...apart, 'sh', '-c', ENTER, openStackRoot(), folder], {
    env,
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  const ended = once(child, 'exit');
  stack.defer(async () => void (child.kill('SIGKILL'), await ended));

  /** The end of each service's log. */
  const logs = (length = 4000) =>
    readdirSync(folder)
      .filter((name) => name.endsWith('.log'))
      .map((name) => `== ${name}\n${readFileSync(join(folder, name), 'utf8').slice(-length)}`)
      .join('\n');
  for (const port of Object.values(SERVICES)) {
    while (!(await fetch(`http://${address}:${parseInt(port)}/`).catch(() => false))) {
      if (child.exitCode !== null) throw new Error(`OpenStack did not start:\n${logs()}`);
      await sleep(500);
    }
  }

  const admin = await signIn(address, 'admin', password, 'admin');
  const owned = stack.move();
  return {
    authUrl: `http://${address}:${SERVICES.identity}`,
    admin,
    logs,

    /** A project, and a user of the same name who has `role` in it. */
    async addProject(name: string, secret: string, role = 'member') {
      const { project } = await admin('identity', 'POST projects', { project: { name, domain_id: 'default' } });
      const { user } = await admin('identity', 'POST users', {
        user: { name, password: secret, domain_id: 'default' },
      });
      const { roles } = await admin('identity', `GET roles?name=${role}`);
      await admin('identity', `PUT projects/${project.id}/users/${user.id}/roles/${roles[0].id}`);
      return { id: project.id as string, userId: user.id as string, api: await signIn(address, name, secret, name) };
    },

    async addImage(name: string, properties = {}, isUploaded = true) {
      const formats = { disk_format: 'raw', container_format: 'bare', visibility: 'public' };
      const { id } = await admin('image', 'POST images', { name, ...formats, ...properties });
      if (isUploaded) await admin('image', `PUT images/${id}/file`, 'no system'.padEnd(1024));
    },

    /** Its floating IPs are loopback addresses, since the controllers call the API server's. */
    async addExternalNetwork(name: string, index: number): Promise<string> {
      const { network } = await admin('network', 'POST networks', { network: { name, 'router:external': true } });
      const subnet = { network_id: network.id, ip_version: 4, cidr: `${prefix}.${index}.0/24`, enable_dhcp: false };
      await admin('network', 'POST subnets', { subnet });
      return network.id;
    },

    /** The hypervisors are `host1` and `host2`. */
    async addZone(name: string, host: string) {
      const { aggregate } = await admin('compute', 'POST os-aggregates', {
        aggregate: { name, availability_zone: name },
      });
      await admin('compute', `POST os-aggregates/${aggregate.id}/action`, { add_host: { host } });
    },

    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}

export type OpenStack = Awaited<ReturnType<typeof startOpenStack>>;
