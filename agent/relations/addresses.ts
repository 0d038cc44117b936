// The addresses that a unit's data starts with.
import { isIPv6 } from 'node:net';
import { setValue, type Values } from './bag.ts';
import type { Membership } from './relation.ts';

export function subnetOf(address: string): string {
  return `${address}/${isIPv6(address) ? 128 : 32}`;
}

/** Leaves alone what the charm has set itself. An address is empty while there is none. */
export function moveAddress(values: Values, from: string, to: string): void {
  const move = (key: string, before: string, after: string): void => {
    if ((values.get(key) ?? '') === before) setValue(values, key, after);
  };
  move('ingress-address', from, to);
  move('private-address', from, to);
  move('egress-subnets', from && subnetOf(from), to && subnetOf(to));
}

/** Whether the addresses in the unit's data need another look. A pod spec's Service comes with its first pod. */
export function hasMoved({ address }: Membership, podAddress: string | undefined): boolean {
  return Boolean(podAddress) && podAddress !== address.pod;
}
