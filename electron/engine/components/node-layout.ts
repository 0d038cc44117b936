// Where Slipway's programs go on a host that it makes a node of.

export const NODE_FOLDERS = {
  /** containerd, its shim, ctr, runc, and iptables and ip6tables with their -save and -restore. */
  bin: '/opt/slipway/bin',
  /** The CNI plugins. */
  cni: '/opt/slipway/cni',
  /** What iptables needs, so that it does not depend on the host's libraries. */
  lib: '/opt/slipway/lib',
} as const;

/** Holds kubeadm and kubelet, and kubectl on a control plane. Each version has its own, so two can be side by side. */
export const kubernetesFolder = (version: string): string => `/opt/slipway/kubernetes/${version}`;

/** Has `keepalived`, and BusyBox for `sh`, `ip` and the like. `curl` makes the health check. */
export const KEEPALIVED_IMAGE = 'localhost/slipway/keepalived:1';
