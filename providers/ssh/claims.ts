// Which machine has which host. Every decision is made from the API server's objects, one at a time.
import { SlipwayError } from '../../shared/common/errors.ts';
import { hostsIn, type PlacedHost } from '../../shared/common/hosts.ts';
import { Semaphore } from '../../shared/node/async/semaphore.ts';
import {
  SSH_MACHINE,
  type SSHCluster,
  type SSHMachine,
  type UsedHost,
} from '../../electron/engine/platforms/ssh/crds.ts';
import { type ClusterScope, type Scope, withLatest } from './objects.ts';

const claiming = new Semaphore(1);

/** In the order in which machines take them. */
export function freeHosts(
  { spec }: SSHCluster,
  machines: readonly SSHMachine[],
  pool: string | undefined,
): PlacedHost[] {
  const taken = new Set(machines.map((machine) => machine.spec.address));
  const abandoned = new Set(spec.usedHosts?.filter((one) => one.abandoned).map(({ address }) => address));
  return hostsIn(spec.hosts, pool)
    .filter(({ address }) => !taken.has(address))
    .toSorted((a, b) => Number(abandoned.has(a.address)) - Number(abandoned.has(b.address)));
}

/** A machine's host may have left the list since. */
export function hostAt({ spec }: SSHCluster, address: string, pool?: string): PlacedHost {
  return (
    spec.hosts.find((host) => host.address === address) ?? { address, role: pool ? 'worker' : 'control-plane', pool }
  );
}

/** `change` gets the host's entry in `usedHosts`, and gives the new one, or none. */
export function recordUse(
  scope: Scope,
  infrastructure: SSHCluster,
  address: string,
  change: (entry: UsedHost | undefined) => UsedHost | undefined,
): Promise<void> {
  return withLatest(scope, infrastructure, async (latest) => {
    const { usedHosts: all = [] } = latest.spec;
    const before = all.find((one) => one.address === address);
    const after = change(before);
    if (after === before) return;
    const usedHosts = [...all.filter((one) => one !== before), ...(after ? [after] : [])];
    await scope.kube.patch(latest, {
      metadata: { resourceVersion: latest.metadata.resourceVersion },
      spec: { usedHosts },
    });
  });
}

export function claimHost(scope: ClusterScope, machine: SSHMachine): Promise<string> {
  const { kube, signal } = scope;
  const { pool } = machine.spec;
  return claiming.run(async () => {
    const { items } = await kube.list<SSHMachine>(SSH_MACHINE, machine.metadata.namespace, signal);
    const held = items.find(({ metadata }) => metadata.uid === machine.metadata.uid)?.spec.address;
    if (held) return held;
    const infrastructure = (await kube.find<SSHCluster>(scope.infrastructure, signal)) ?? scope.infrastructure;
    const [host] = freeHosts(infrastructure, items, pool);
    if (!host) {
      throw new SlipwayError(
        'no-free-host',
        `No host is free for another ${pool ? `worker of ${pool}` : 'control plane'}.`,
        {
          remedy: 'Name one with `slipway cluster scale --host ADDRESS`, or scale back.',
        },
      );
    }
    await kube.patch(machine, { spec: { address: host.address } }, '', signal);
    return host.address;
  }, signal);
}
