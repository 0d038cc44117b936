import { writeFile } from 'node:fs/promises';
import { networkInterfaces } from 'node:os';
import { SlipwayError } from '../../../shared/common/errors.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';
import { runTool } from '../../../shared/node/process/tools.ts';
import type { NodePlan } from '../../../electron/engine/platforms/local/supervisor-plan.ts';
import { NODE_ADDRESS } from '../../../electron/engine/platforms/local/network.ts';
import type { Reporter } from './reporter.ts';

const UPLINK_CHECK_MS = 2000;
const REMEDY = 'The kernel needs its veth, nf_tables and nf_nat modules. Load them, then try again.';

/** With no uplink, the node still needs its address, and a default route for Service addresses to take. */
const DEAD_END = [
  'link add eth0 type veth peer name nowhere',
  `address add ${NODE_ADDRESS}/24 dev eth0`,
  'link set nowhere up',
  'link set eth0 up',
  'route add default dev eth0',
];

async function setLinks(commands: readonly string[], signal: AbortSignal): Promise<void> {
  await writeFile('/run/links', `${commands.join('\n')}\n`);
  await runTool('ip', ['-batch', '/run/links'], { signal, remedy: REMEDY });
}

/** All of this touches the node's own namespaces only. */
export async function setUpNetwork(
  { name, podCidr, outbound }: NodePlan,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<void> {
  if (!outbound) reporter.say('warn', 'The node has no outbound network. `slipway doctor` says why.');
  const masquerade = `table ip slipway {
    chain postrouting {
      type nat hook postrouting priority srcnat;
      ip saddr ${podCidr} oifname "eth0" masquerade
    }
  }`;
  await writeFile('/proc/sys/net/ipv4/ip_forward', '1');
  await Promise.all([
    setLinks(['link set lo up', ...(outbound ? [] : DEAD_END)], signal),
    runTool('nft', [masquerade], { signal, remedy: REMEDY }),
    // Pods on the node's network would otherwise see the workstation's name. The node works either way.
    runTool('hostname', [name], { signal, remedy: REMEDY }).catch(() => undefined),
  ]);
}

/**
 * Rejects once slirp4netns has ended. It runs outside the node, so all that shows here is that `eth0` has gone, and
 * the node's address with it. The address is put back, so that a running cluster loses only its way out.
 */
export async function watchUplink(reporter: Reporter, signal: AbortSignal): Promise<never> {
  await pollUntil(() => !networkInterfaces().eth0, signal, UPLINK_CHECK_MS);
  const detail = 'slirp4netns has ended, so the node has no outbound network.';
  reporter.health({ name: 'slirp4netns', state: 'failed', restarts: 0, detail });
  await setLinks(DEAD_END, signal);
  throw new SlipwayError('node-ended', detail, { remedy: 'Try again.' });
}
