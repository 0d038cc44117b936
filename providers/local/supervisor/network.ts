import { writeFile } from 'node:fs/promises';
import { runTool } from '../../../shared/node/process/tools.ts';
import type { NodePlan } from '../../../electron/engine/platforms/local/supervisor-plan.ts';
import { NODE_ADDRESS } from '../../../electron/engine/platforms/local/network.ts';
import type { Reporter } from './reporter.ts';

/** With no uplink, the node still needs its address, and a default route for Service addresses to take. */
const DEAD_END = [
  'link add eth0 type veth peer name nowhere',
  `address add ${NODE_ADDRESS}/24 dev eth0`,
  'link set nowhere up',
  'link set eth0 up',
  'route add default dev eth0',
];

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
  await writeFile('/run/links', `${['link set lo up', ...(outbound ? [] : DEAD_END)].join('\n')}\n`);
  await writeFile('/proc/sys/net/ipv4/ip_forward', '1');
  const remedy = 'The kernel needs its veth, nf_tables and nf_nat modules. Load them, then try again.';
  await Promise.all([
    runTool('ip', ['-batch', '/run/links'], { signal, remedy }),
    runTool('nft', [masquerade], { signal, remedy }),
    // Pods on the node's network would otherwise see the workstation's name. The node works either way.
    runTool('hostname', [name], { signal, remedy }).catch(() => undefined),
  ]);
}
