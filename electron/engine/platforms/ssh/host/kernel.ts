// What a node needs of the kernel.
import { sh } from './script.ts';

/** Loaded at every boot. The kernel loads the others of NEEDED_MODULES when they are first used. */
export const BOOT_MODULES = ['overlay', 'nf_conntrack'];
export const NEEDED_MODULES = [...BOOT_MODULES, 'vxlan', 'veth', 'nf_tables', 'nft_compat', 'ip_set', 'xt_set'];

export const SYSCTLS = { 'net.ipv4.ip_forward': '1' };

/** kubelet, kube-proxy and the CNI plugins set these themselves. */
export const SYSCTLS_OF_PROGRAMS = [
  ...['vm.overcommit_memory', 'vm.panic_on_oom', 'kernel.panic', 'kernel.panic_on_oops'],
  ...['kernel.keys.root_maxkeys', 'kernel.keys.root_maxbytes', 'net.ipv4.conf.all.route_localnet'],
  ...['max', 'tcp_timeout_established', 'tcp_timeout_close_wait'].map((name) => `net.netfilter.nf_conntrack_${name}`),
];

/** A bare host has no `sysctl` program. */
export const SYSCTL_FUNCTIONS = sh`sysctl_file() { echo "/proc/sys/$1" | tr . /; }`;
