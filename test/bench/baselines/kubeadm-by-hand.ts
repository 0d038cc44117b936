// What a person who knows kubeadm would script with ssh and tar. It sends the same programs, images and units as
// Slipway, to both hosts at once, and waits for the same add-ons. It checks nothing and records nothing.
import { chmodSync, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { isWorkload } from '../../../electron/engine/addons/health.ts';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { NODE_FOLDERS } from '../../../electron/engine/components/node-layout.ts';
import { type NodeCpu, nodePayload, type PayloadRequest } from '../../../electron/engine/components/node-payload.ts';
import { inspectHost } from '../../../electron/engine/platforms/ssh/host/facts.ts';
import { containerdFiles, kubeletFiles } from '../../../electron/engine/platforms/ssh/host/node-config.ts';
import { SshHost } from '../../../electron/engine/platforms/ssh/host/ssh-host.ts';
import { ssh } from '../../../electron/engine/platforms/ssh/index.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';
import { CPU } from '../../../shared/node/os/index.ts';
import { succeeded } from '../../support/command.ts';
import type { SshCluster } from '../../support/machines/ssh-cluster.ts';
import { KUBERNETES } from '../../support/machines/versions.ts';

const version = KUBERNETES.usual;
const job = { signal: new AbortController().signal, report: () => {}, waitingFor: () => {} };

const SCRIPT = `set -euo pipefail
cd "$1"; kubectl() { "$KUBECTL" --kubeconfig=admin.conf --cache-dir=cache "$@"; }
on() { ssh -F "$SSH_CONFIG" "$1" "sudo PATH=${NODE_FOLDERS.bin}:/usr/sbin:/usr/bin sh -ec '$2'"; }
prepare() {
  tar -C "$1" -cf - . | on "$1" 'tar -C / --no-overwrite-dir -xf -
    echo 1 >/proc/sys/net/ipv4/ip_forward; systemctl daemon-reload; systemctl enable --now containerd kubelet
    for archive in /root/images/*; do ctr -n k8s.io images import --local $archive; done'
}
prepare host2 & worker=$!
prepare host1
on host1 'kubeadm init --config /root/kubeadm.yaml'
on host1 'cat /etc/kubernetes/admin.conf' >admin.conf
kubectl apply --server-side -f addons.json & addons=$!
wait $worker
on host2 "$(on host1 'kubeadm token create --print-join-command')"
wait $addons
kubectl wait --for=condition=Ready --timeout=10m node/host1 node/host2
while read -r workload; do kubectl rollout status --timeout=10m $workload; done <workloads
for workload in daemonset/kube-proxy deployment/coredns; do kubectl rollout status --timeout=10m -n kube-system $workload; done
kubectl wait --for=condition=Available --timeout=10m apiservice/v1beta1.metrics.k8s.io`;

function kubeadmConfig(ip: string, { POD_CIDR, SERVICE_CIDR }: Record<string, string>) {
  const documents = [
    {
      apiVersion: 'kubeadm.k8s.io/v1beta4',
      kind: 'ClusterConfiguration',
      kubernetesVersion: version,
      controlPlaneEndpoint: `${ip}:6443`,
      networking: { podSubnet: POD_CIDR, serviceSubnet: SERVICE_CIDR },
    },
    // A machine in a user namespace may not size the kernel's table.
    { apiVersion: 'kubeproxy.config.k8s.io/v1alpha1', kind: 'KubeProxyConfiguration', conntrack: { maxPerCore: 0 } },
  ];
  return documents.map((document) => stringify(document)).join('---\n');
}

/** Lays out each host's files, which is not timed, and returns what is. */
export async function kubeadmByHand({ lab, home }: SshCluster) {
  const folder = home.file('by-hand');
  const place = (...path: string[]) => {
    mkdirSync(dirname(join(folder, ...path)), { recursive: true });
    return join(folder, ...path);
  };
  const [first] = lab.machines;
  const answers = withDefaults(
    { ...ssh.info.defaults, name: 'demo', kubernetesVersion: version, workers: 1 },
    ssh.info,
  );
  const { defaults: addons } = await ssh.addons!(answers);
  const addonImages = (await Promise.all(addons.map(async (addon) => addon.images?.(CPU.go, job)))).flat();
  const facts = await inspectHost(new SshHost(first.address, { configFile: lab.sshConfig, log: () => {} }), job);

  const roles: Record<string, PayloadRequest['role']> = { host1: 'control-plane', host2: 'worker' };
  for (const [host, role] of Object.entries(roles)) {
    const { files, images, pauseImage } = await nodePayload({ version, cpu: CPU.go as NodeCpu, role }, job);
    for (const { source, path, mode } of files) {
      copyFileSync(source, place(host, path));
      chmodSync(place(host, path), mode);
    }
    for (const { archive, sha256 } of [...images, ...addonImages.filter((image) => image !== undefined)])
      copyFileSync(archive, place(host, 'root/images', sha256));
    for (const { path, contents } of [...containerdFiles(facts, pauseImage), ...kubeletFiles(facts)])
      writeFileSync(place(host, path), contents);
  }
  writeFileSync(place('host1/root/kubeadm.yaml'), kubeadmConfig(first.ip, answers.variables));

  const items = (await Promise.all(addons.map((addon) => addon.objects(answers)))).flat();
  writeFileSync(place('addons.json'), JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  const workloads = items
    .filter(isWorkload)
    .map(({ kind, metadata }) => `-n ${metadata.namespace} ${kind}/${metadata.name}\n`);
  writeFileSync(place('workloads'), workloads.join(''));

  const variables = [`SSH_CONFIG=${lab.sshConfig}`, `KUBECTL=${await componentFile('kubernetes', 'bin/kubectl')}`];
  return async () => succeeded(await home.spawn(['env', ...variables, 'bash', '-c', SCRIPT, 'by-hand', folder]).done);
}
