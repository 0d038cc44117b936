// How containerd, runc and the pod network are set up in a node.
import { join } from 'node:path';
import { IMAGES } from '../../../components/pins.ts';
import { proxyEnvironment } from '../../../../../shared/node/process/environment.ts';
import { LOOPBACK } from '../../../../../shared/node/process/ports.ts';
import { IN_NODE, type Program, REGISTRY_PORT } from '../supervisor-plan.ts';
import { UPLINK_CIDR } from '../network.ts';
import type { PlanInputs } from './control-plane-programs.ts';
import { hostTool } from './host-tools.ts';

const CNI_PLUGINS = ['ptp', 'loopback', 'host-local', 'portmap'];

/** `ptp` routes between pods. A bridge would need the host's br_netfilter module for Services to work. */
function podNetwork(podCidr: string): object {
  // Under /run, so that the addresses of pods that ended with the node are free again.
  const ipam = { type: 'host-local', dataDir: '/run/cni/ipam', subnet: podCidr, routes: [{ dst: '0.0.0.0/0' }] };
  return {
    cniVersion: '1.0.0',
    name: 'pods',
    plugins: [
      { type: 'ptp', ipam },
      { type: 'portmap', backend: 'nftables', capabilities: { portMappings: true } },
    ],
  };
}

/**
 * The node has no cgroup of its own to put pods in, and containerd 2 cannot be told so. So the two keys that ask for
 * one get names that runc skips. A quote inside a JSON string has a backslash before it, so no value can match.
 */
export function runcWrapper(runc: string): string {
  return String.raw`#!/bin/sh
previous=
for argument; do
  [ "$previous" != --bundle ] ||
    sed -i -E 's/([{,]")(cgroupsPath"|resources"):/\1unused-\2:/g' "$argument/config.json" || exit
  previous=$argument
done
exec ${runc} "$@"
`;
}

export function planContainerd({ boot, settings }: PlanInputs): Program {
  const program = boot.component('bin/containerd', 'containerd', 'bin/containerd');
  for (const name of ['bin/containerd-shim-runc-v2', 'bin/ctr']) boot.component(name, 'containerd', name);
  for (const plugin of CNI_PLUGINS) boot.component(`cni/${plugin}`, 'cni', `bin/${plugin}`);

  boot.add('bin/runc', runcWrapper(boot.expose('host/runc', hostTool('runc'))));
  const networks = boot.addAll('net.d', { '10-pods.conflist': JSON.stringify(podNetwork(settings.podCidr)) });
  boot.add('registries/localhost/hosts.toml', `server = "http://${LOOPBACK}:${REGISTRY_PORT}"\n`);

  const config = `version = 4
root = "${IN_NODE.containerdRoot}"
imports = ["${IN_NODE.snapshotterConfig}"]
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.nri.v1.nri"]

[plugins."io.containerd.cri.v1.images"]
  use_local_image_pull = true
  pinned_images = { sandbox = "${IMAGES.pause}" }
  registry = { config_path = "${join(boot.inSandbox, 'registries')}" }

[plugins."io.containerd.cri.v1.runtime"]
  disable_apparmor = true
  disable_hugetlb_controller = true
  restrict_oom_score_adj = true
  cni = { bin_dirs = ["${join(boot.inSandbox, 'cni')}"], conf_dir = "${networks}" }
`;
  return {
    name: 'containerd',
    program,
    args: ['--config', boot.add('containerd.toml', config)],
    env: proxyEnvironment([UPLINK_CIDR, settings.podCidr, settings.serviceCidr]),
    health: { socket: IN_NODE.containerdSocket },
  };
}
