// What Kubernetes leaves on a host: how to tell another's from none, and where ours will be.
import { NODE_FOLDERS } from '../../../components/node-layout.ts';
import { STORE_FOLDER, VOLUMES_FOLDER } from './record.ts';
import { type Report, sh } from './script.ts';

/** What we, kubeadm, kubelet, containerd and the pod network fill. */
export const FILLED_FOLDERS = [
  ...['/etc/kubernetes', '/var/lib/etcd', '/run/kubeadm', '/run/cluster-api'],
  ...['/var/lib/kubelet', '/usr/libexec/kubernetes', '/var/log/pods', '/var/log/containers'],
  ...['/var/lib/containerd', '/run/containerd'],
  ...['/etc/cni/net.d', '/opt/cni/bin', '/var/lib/cni', '/run/slipway-cni', '/run/slipway'],
  VOLUMES_FOLDER,
  // Not their parent, where Slipway's own package is installed too.
  ...[...Object.values(NODE_FOLDERS), STORE_FOLDER],
];

/** containerd and the mounts of kubeadm's pods make these if they are missing, and leave them empty. */
export const EMPTY_FOLDERS = ['/run/netns', '/lib/modules', '/etc/ssl', '/etc/ssl/certs'];

/** The first is our pod network's. The others are what a change of its or kube-proxy's settings would add. */
export const POD_DEVICES = ['flannel.1', 'cni0', 'kube-ipvs0'];

const RESET = 'Take the host out of that cluster, run `kubeadm reset` there, and remove';

/** The first that matches names what the host is used for. A folder counts only if there is a file in it. */
// prettier-ignore
const OTHERS = [
  { id: 'k3s', what: 'k3s', units: ['k3s', 'k3s-agent'], paths: ['/var/lib/rancher/k3s'], fix: 'Run k3s-uninstall.sh or k3s-agent-uninstall.sh there.' },
  { id: 'rke2', what: 'RKE2', units: ['rke2-server', 'rke2-agent'], paths: ['/var/lib/rancher/rke2'], fix: 'Run rke2-uninstall.sh there.' },
  { id: 'k0s', what: 'k0s', units: ['k0scontroller', 'k0sworker'], paths: ['/var/lib/k0s'], fix: 'Run `k0s stop` and `k0s reset` there.' },
  { id: 'microk8s', what: 'MicroK8s', units: [], paths: ['/var/snap/microk8s'], fix: 'Run `snap remove microk8s` there.' },
  { id: 'k8s-snap', what: 'Canonical Kubernetes', units: [], paths: ['/var/snap/k8s'], fix: 'Run `snap remove k8s` there.' },
  { id: 'kubeadm', what: 'another Kubernetes cluster', units: [], paths: ['/etc/kubernetes', '/var/lib/kubelet'], fix: `${RESET} what is left.` },
  { id: 'kubelet', what: 'a kubelet that is not Slipway’s', units: ['kubelet'], paths: [], fix: 'Uninstall it. Slipway brings its own.' },
  { id: 'etcd', what: 'etcd’s data', units: [], paths: ['/var/lib/etcd'], fix: 'If nothing needs that data, remove it.' },
  { id: 'docker', what: 'Docker', units: ['docker', 'snap.docker.dockerd'], paths: [], fix: 'Uninstall Docker and its containerd, and remove /var/lib/containerd.' },
  { id: 'containerd', what: 'a containerd that is not Slipway’s', units: ['containerd'], paths: ['/var/lib/containerd'], fix: 'Uninstall it, and remove /var/lib/containerd. Slipway brings its own.' },
  { id: 'crio', what: 'CRI-O', units: ['crio'], paths: [], fix: 'Uninstall it. Slipway brings its own containerd.' },
  { id: 'cni', what: 'another container network', units: [], paths: ['/etc/cni/net.d'], fix: 'If nothing uses it, remove its files and interfaces.' },
] as const;

/** `others` prints a line for each sign of another cluster or runtime. It means something only on a host with no claim. */
export const FIND_OTHERS = [
  sh`
has_unit() {
  for place in /etc /run /usr/local/lib /usr/lib /lib; do
    [ ! -f "$place/systemd/system/$2.service" ] || { echo "other $1 $place/systemd/system/$2.service"; return; }
  done
}
has_files() { [ ! -d "$2" ] || [ -z "$(find "$2/" -name lost+found -prune -o ! -type d -print -quit)" ] || echo "other $1 $2"; }
others() {`,
  ...OTHERS.flatMap(({ id, units, paths }) => [
    ...units.map((unit) => sh`has_unit ${id} ${unit}`),
    ...paths.map((path) => sh`has_files ${id} ${path}`),
  ]),
  sh`
  ! grep -q ' /run/containerd/containerd.sock$' /proc/net/unix || echo other containerd /run/containerd/containerd.sock
  for device in ${POD_DEVICES}; do [ ! -e "/sys/class/net/$device" ] || echo "other cni the interface $device"; done
}`,
].join('\n');

export interface Occupant {
  /** Completes "It has …". */
  what: string;
  fix: string;
}

export function occupantIn(report: Report): Occupant | undefined {
  const signs = report.rows('other');
  const other = OTHERS.find(({ id }) => signs.some(([found]) => found === id));
  if (!other) return undefined;
  const places = signs.filter(([id]) => id === other.id).map(([, ...words]) => words.join(' '));
  return { what: `${other.what} (${places.join(', ')})`, fix: `Use another host, or free this one. ${other.fix}` };
}

/** An owner is a cluster's name, a hyphen and the time of its making. */
export function claimant(owner: string): Occupant {
  const name = owner.replace(/-[^-]*$/, '');
  return {
    what: `a node of the Slipway cluster ${name} (${owner})`,
    fix: `Use another host, or delete that cluster with \`slipway cluster delete ${name}\`. If its state is lost, run \`sudo sh /var/lib/slipway/host/clean\` on the host.`,
  };
}
