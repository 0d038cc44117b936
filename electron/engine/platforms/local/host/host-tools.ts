// The programs that a node takes from the host's own packages.
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { isRoot } from '../../../../../shared/node/os/index.ts';
import { findTool } from '../../../../../shared/node/process/programs.ts';

/** With the Debian or Ubuntu package of each. */
const PACKAGES = {
  unshare: 'util-linux',
  setpriv: 'util-linux',
  pivot_root: 'util-linux',
  mount: 'mount',
  ip: 'iproute2',
  nft: 'nftables',
  runc: 'runc',
  newuidmap: 'uidmap',
  newgidmap: 'uidmap',
  slirp4netns: 'slirp4netns',
};
export type HostTool = keyof typeof PACKAGES;

/** slirp4netns is not among them: a node works without it, only with no way out. */
export function missingTools(): HostTool[] {
  const mappers: HostTool[] = isRoot() ? [] : ['newuidmap', 'newgidmap'];
  const needed: HostTool[] = ['unshare', 'setpriv', 'pivot_root', 'mount', 'ip', 'nft', 'runc', ...mappers];
  return needed.filter((tool) => !findTool(tool));
}

export function installCommand(tools: readonly HostTool[]): string {
  const packages = new Set(tools.map((tool) => PACKAGES[tool]));
  return `${isRoot() ? '' : 'sudo '}apt-get install ${[...packages].join(' ')}`;
}

export function hostTool(tool: HostTool): string {
  const path = findTool(tool);
  if (path) return path;
  throw new SlipwayError('tool-missing', `A node needs ${tool}, which is not installed.`, {
    remedy: `Install it (on Debian or Ubuntu: ${installCommand([tool])}), then try again.`,
  });
}
