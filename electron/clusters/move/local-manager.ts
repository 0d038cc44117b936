// A local cluster that manages others holds the only record of their machines.
import { InputError } from '../../../shared/errors.ts';
import { clusterNames, ClusterStore } from '../store.ts';

export const localManagerInWords = (name: string): string => `the local cluster "${name}"`;

export async function refuseWhileManaging(name: string): Promise<void> {
  for (const other of await clusterNames()) {
    const record = await new ClusterStore(other).record().catch(() => undefined);
    if (record?.movedTo !== localManagerInWords(name)) continue;
    throw new InputError('may-cost', `"${name}" manages "${other}", whose machines nothing could then delete.`, {
      remedy: `First take it back with \`slipway cluster move ${other} --back\`. If it is managed elsewhere by now, add --force.`,
    });
  }
}
