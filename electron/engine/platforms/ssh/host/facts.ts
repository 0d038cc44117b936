import type { SshHost } from './ssh-host.ts';

export interface HostFacts {
  hostname: string;
  /** As Go names it, or as `uname -m` does if Kubernetes has no programs for it. */
  cpu: string;
  cgroupVersion: 1 | 2;
  /** As in LXC and Incus, where the kernel's own settings cannot be changed. */
  inUserNamespace: boolean;
  addresses: { address: string; prefix: number; device: string }[];
  /** That of the default route. */
  defaultAddress: string | undefined;
  /** The cluster that has claimed it. */
  owner: string | undefined;
}

export declare function inspectHost(host: SshHost, options: { signal: AbortSignal }): Promise<HostFacts>;
