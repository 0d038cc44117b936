// The baseline for `cluster create`: the same programs, started as plainly as they can be, until the Node is Ready.
// It has no certificates, DNS, storage or Cluster API. It runs in throw-away namespaces and prints the milliseconds.
import { execFileSync, spawn } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { get } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { componentFolder, type ComponentName, IMAGES } from '../../../electron/engine/components/index.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';
import { flags } from '../../../electron/engine/system/control-plane.ts';

const ADDRESS = '10.88.0.1';
const TOKEN = crypto.randomUUID();
const programOf = (component: ComponentName, name: string) => join(componentFolder(component), 'bin', name);
const json = (path: string, value: object) => writeFileSync(path, JSON.stringify(value));

// The host's root may be mapped in, and then kubelet would change the host's kernel settings.
execFileSync('sh', [
  '-ec',
  `for folder in /proc/sys/vm /proc/sys/kernel; do mount --bind -o ro $folder $folder; done
   for folder in /run /var/lib /var/log; do mount -t tmpfs tmpfs $folder; done
   ip link set lo up; ip link add eth0 type veth peer name peer; ip address add ${ADDRESS}/24 dev eth0
   ip link set peer up; ip link set eth0 up; ip route add default dev eth0`,
]);
mkdirSync('/run/node/net.d', { recursive: true });
process.chdir('/run/node');
json('net.d/pods.conflist', { cniVersion: '1.0.0', name: 'pods', plugins: [{ type: 'ptp' }] });
writeFileSync(
  'containerd.toml',
  `version = 4
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.cri.v1.images"]
pinned_images = { sandbox = "${IMAGES.pause}" }
[plugins."io.containerd.cri.v1.runtime"]
cni = { bin_dirs = [${JSON.stringify(programOf('cni', ''))}], conf_dir = "/run/node/net.d" }`,
);
json('kubelet.json', {
  apiVersion: 'kubelet.config.k8s.io/v1beta1',
  kind: 'KubeletConfiguration',
  featureGates: { KubeletInUserNamespace: true },
  authentication: { webhook: { enabled: false } },
  authorization: { mode: 'AlwaysAllow' },
  cgroupsPerQOS: false,
  enforceNodeAllocatable: [],
  failSwapOn: false,
  failCgroupV1: false,
  localStorageCapacityIsolation: false,
  volumePluginDir: '/run/node/plugins',
  resolvConf: '',
});
json('kubeconfig', {
  clusters: [{ name: 'bare', cluster: { server: 'https://127.0.0.1:6443', 'insecure-skip-tls-verify': true } }],
  users: [{ name: 'bare', user: { token: TOKEN } }],
  contexts: [{ name: 'bare', context: { cluster: 'bare', user: 'bare' } }],
  'current-context': 'bare',
});
writeFileSync('tokens.csv', `${TOKEN},admin,1,system:masters\n`);
writeFileSync(
  'signing.key',
  generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' }),
);

function start(component: ComponentName, name: string, settings: Parameters<typeof flags>[0]) {
  spawn(programOf(component, name), flags(settings), { stdio: 'ignore', env: { PATH: process.env.PATH } });
}

function apiSays(path: string, words: RegExp) {
  const ask = () =>
    new Promise<string>((resolve) => {
      const options = { rejectUnauthorized: false, headers: { authorization: `Bearer ${TOKEN}` } };
      get(`https://127.0.0.1:6443${path}`, options, (response) => resolve(text(response))).on('error', () =>
        resolve(''),
      );
    });
  return pollUntil(async () => words.test(await ask()), AbortSignal.timeout(120_000), 100);
}

const began = performance.now();
start('etcd', 'etcd', { 'data-dir': 'etcd', 'heartbeat-interval': 10, 'election-timeout': 100 });
start('containerd', 'containerd', { config: 'containerd.toml' });
start('kubernetes', 'kube-apiserver', {
  'etcd-servers': 'http://127.0.0.1:2379',
  'cert-dir': 'certs',
  'token-auth-file': 'tokens.csv',
  'authorization-mode': 'Node,RBAC',
  'service-account-key-file': 'signing.key',
  'service-account-signing-key-file': 'signing.key',
  'service-account-issuer': 'https://bare',
  'service-cluster-ip-range': '10.96.0.0/24',
  'advertise-address': ADDRESS,
});
await apiSays('/readyz', /^ok$/);
execFileSync(programOf('containerd', 'ctr'), [
  '-n',
  'k8s.io',
  'images',
  'import',
  join(componentFolder('images'), 'toolbox.tar'),
]);
const manager = { kubeconfig: 'kubeconfig', 'leader-elect': false, 'secure-port': 0 };
start('kubernetes', 'kube-controller-manager', { ...manager, 'flex-volume-plugin-dir': 'plugins' });
start('kubernetes', 'kube-scheduler', manager);
const onNode = { kubeconfig: 'kubeconfig', 'hostname-override': 'bare' };
start('kubernetes', 'kubelet', { ...onNode, config: 'kubelet.json', 'node-ip': ADDRESS });
start('kubernetes', 'kube-proxy', {
  ...onNode,
  'proxy-mode': 'nftables',
  'conntrack-max-per-core': 0,
  'conntrack-tcp-timeout-established': 0,
  'conntrack-tcp-timeout-close-wait': 0,
});
await apiSays('/api/v1/nodes/bare', /KubeletReady/);
console.log(Math.round(performance.now() - began));
// As process 1 of its namespace, it takes the others along.
process.exit(0);
