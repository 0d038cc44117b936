// A cluster that manages others holds the only record of their machines.
import { InputError } from '../../../../../shared/common/errors.ts';
import { clusterNames, ClusterStore } from '../../store.ts';

// A record's `movedTo` holds these words, and is compared with them.
export const describeLocalManager = (name: string): string => `the local cluster "${name}"`;
export const describeManager = (server: string): string => `the management cluster at ${server}`;

/** `endpoint` is that of a cluster in a cloud. */
export async function refuseWhileManaging(name: string, endpoint?: string): Promise<void> {
  const manager = endpoint ? describeManager(URL.parse(endpoint)?.origin ?? endpoint) : describeLocalManager(name);
  for (const other of await clusterNames()) {
    const record = await new ClusterStore(other).record().catch(() => undefined);
    if (other === name || record?.movedTo !== manager) continue;
    const override = endpoint ? `forget it here with \`slipway cluster delete ${other} --force\`` : 'add --force';
    throw new InputError('may-cost', `"${name}" manages "${other}", whose machines nothing could then delete.`, {
      remedy: `First take it back with \`slipway cluster move ${other} --back\`. If it is managed elsewhere by now, ${override}.`,
    });
  }
}
