// Where Slipway's programs go on a host that it makes a node of.

export const NODE_FOLDERS = {
  bin: '/opt/slipway/bin',
  /** The CNI plugins. */
  cni: '/opt/slipway/cni',
  /** What runc and iptables are linked with, which a host may lack or have too old. */
  lib: '/opt/slipway/lib',
} as const;

/** Has `keepalived`, and BusyBox for a health check: `sh`, and a `wget` that speaks TLS. */
export const KEEPALIVED_IMAGE = 'localhost/slipway/keepalived:1';
