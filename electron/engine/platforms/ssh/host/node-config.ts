// The units and configuration of a node.
import { NODE_FOLDERS } from '../../../components/node-layout.ts';
import type { HostKind } from './facts.ts';
import { BOOT_MODULES, SYSCTLS } from './kernel.ts';
import { type HostFile, PROGRAMS_FOLDER } from './record.ts';
import { HOST_PATH } from './session.ts';
import { POD_DEVICES } from './traces.ts';

const CONTAINERD_CONFIG = '/etc/containerd/config.toml';
/** Not under /etc/kubernetes or /var/lib/kubelet, which `kubeadm reset` empties. */
const KUBELET_DROP_INS = `${PROGRAMS_FOLDER}/kubelet.conf.d`;
const HEADER = '# Written by Slipway, which removes it when this host leaves its cluster.';

export function containerdFiles({ inUserNamespace }: HostKind, pauseImage: string): HostFile[] {
  const config = `${HEADER}
version = 3
imports = ["/etc/containerd/conf.d/*.toml"]
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.nri.v1.nri"]

[plugins."io.containerd.cri.v1.images"]
  pinned_images = { sandbox = ${JSON.stringify(pauseImage)} }
  registry = { config_path = "/etc/containerd/certs.d" }

[plugins."io.containerd.cri.v1.runtime"]
  # A user namespace may neither load AppArmor profiles nor lower an OOM score.
  disable_apparmor = ${inUserNamespace}
  restrict_oom_score_adj = ${inUserNamespace}
  cni = { bin_dirs = ["${NODE_FOLDERS.cni}", "/opt/cni/bin"], conf_dir = "/etc/cni/net.d" }

[plugins."io.containerd.cri.v1.runtime".containerd.runtimes.runc]
  runtime_type = "io.containerd.runc.v2"
  options = { SystemdCgroup = true }
`;
  const unit = `${HEADER}
[Unit]
Description=containerd
After=network.target local-fs.target
StartLimitIntervalSec=0

[Service]
Type=notify
Environment=PATH=${HOST_PATH}
ExecStart=${NODE_FOLDERS.bin}/containerd --config ${CONTAINERD_CONFIG}
Restart=always
RestartSec=2
Delegate=yes
# Containers outlive a restart.
KillMode=process
TasksMax=infinity
${inUserNamespace ? '' : 'OOMScoreAdjust=-999\nLimitNOFILE=1048576\n'}
[Install]
WantedBy=multi-user.target
`;
  return [
    { path: CONTAINERD_CONFIG, contents: config },
    { path: '/etc/systemd/system/containerd.service', contents: unit },
  ];
}

export function kubeletFiles({ inUserNamespace, cgroupVersion, resolvConf }: HostKind): HostFile[] {
  // kubeadm gives every node one configuration, so what depends on the host is laid over it.
  const config = {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    resolvConf,
    // Swap that cannot be turned off, or that comes back, is no reason for a node to stay down.
    failSwapOn: false,
    ...(cgroupVersion === 1 && { failCgroupV1: false }),
    ...(inUserNamespace && { featureGates: { KubeletInUserNamespace: true } }),
  };
  const unit = `${HEADER}
[Unit]
Description=kubelet
Wants=network-online.target containerd.service
After=network-online.target containerd.service swap.target
# kubeadm writes this file, and then starts kubelet.
ConditionPathExists=/var/lib/kubelet/config.yaml
StartLimitIntervalSec=0

[Service]
Environment=PATH=${HOST_PATH}
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
EnvironmentFile=-/etc/default/kubelet
${inUserNamespace ? '' : 'ExecStartPre=-/sbin/swapoff -a\n'}ExecStart=${NODE_FOLDERS.bin}/kubelet \\
  --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf --kubeconfig=/etc/kubernetes/kubelet.conf \\
  --config=/var/lib/kubelet/config.yaml --config-dir=${KUBELET_DROP_INS} $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS
Restart=always
RestartSec=1

[Install]
WantedBy=multi-user.target
`;
  return [
    { path: `${KUBELET_DROP_INS}/10-host.conf`, contents: `${JSON.stringify(config, undefined, 2)}\n` },
    { path: '/etc/systemd/system/kubelet.service', contents: unit },
  ];
}

export function systemFiles({ inUserNamespace, hasNetworkManager }: HostKind): HostFile[] {
  const file = (path: string, lines: string[]): HostFile => ({ path, contents: [HEADER, ...lines, ''].join('\n') });
  const sysctls = Object.entries(SYSCTLS).map(([key, value]) => `${key} = ${value}`);
  const devices = POD_DEVICES.map((name) => `interface-name:${name}`).join(';');
  return [
    // Its name sorts after Debian's 99-sysctl.conf, so that it wins at boot.
    file('/etc/sysctl.d/99-zz-slipway.conf', sysctls),
    ...(inUserNamespace ? [] : [file('/etc/modules-load.d/slipway.conf', BOOT_MODULES)]),
    ...(hasNetworkManager
      ? [file('/etc/NetworkManager/conf.d/slipway.conf', ['[keyfile]', `unmanaged-devices+=${devices}`])]
      : []),
  ];
}
