import { SlipwayError } from '../../../shared/errors.ts';
import { ClusterStore } from '../../clusters/store.ts';
import { summarise } from '../../clusters/summary.ts';

/** A refused connection would not say why. Anything else that is wrong with it is for the command to find. */
export async function refuseStopped(name: string): Promise<void> {
  if ((await summarise(new ClusterStore(name))).state !== 'stopped') return;
  throw new SlipwayError('cluster-stopped', `"${name}" is stopped.`, {
    remedy: `Start it with \`slipway cluster start ${name}\`.`,
  });
}
