import {
  type DeletePreview,
  describeUnchecked,
  describeLeftover,
  listed,
  describeResource,
  type VolumeChoice,
  describeVolume,
} from '../../../shared/common/cluster-contents.ts';
import { existing } from '../../engine/clusters/plan.ts';
import { mayBeBilled } from '../../engine/clusters/capabilities.ts';
import { previewDelete } from '../../engine/clusters/operations/delete/preview.ts';
import type { StorageOptions } from '../grammar/storage.ts';
import type { Invocation } from '../invocation.ts';
import { confirmDeletion } from '../terminal/confirm.ts';
import { runOnCluster, storageOf } from './follow.ts';

interface Flags extends StorageOptions {
  force?: boolean;
  abandon?: boolean;
}

function describeContents(contents: DeletePreview, storage: VolumeChoice | undefined): string[] {
  const { loadBalancers, volumes, staying, unchecked } = contents;
  return [
    ...listed('It removes the load balancers of these Services:', loadBalancers.map(describeResource)),
    ...listed(`It ${storage === 'keep' ? 'keeps' : 'destroys'} these volumes:`, volumes.map(describeVolume)),
    ...listed(`These stay ${contents.hostFolder ? 'on its hosts' : 'in its cloud'}:`, staying.map(describeLeftover)),
    ...(unchecked ? [`${unchecked} ${describeUnchecked(contents)}`] : []),
  ];
}

/** Gives the uids of the volumes that the question named. */
async function confirm(invocation: Invocation, name: string, flags: Flags): Promise<string[] | undefined> {
  const store = await existing(name);
  const isBilled = await mayBeBilled(store);
  const isForced = Boolean(flags.force ?? flags.abandon);
  if (isBilled && isForced) {
    const warning = `This forgets "${name}" here. Whatever it has in its cloud keeps running, and costing money.`;
    await confirmDeletion(invocation, name, warning);
    return undefined;
  }
  const storage = storageOf(flags);
  if (isForced && (await store.record().catch(() => undefined))?.answers.hosts) {
    const volumes = storage === 'destroy' ? 'destroys all the volumes there' : 'leaves the volumes there';
    const cleans = `This deletes "${name}": it takes Kubernetes off each of its hosts that answers, and ${volumes}.`;
    await confirmDeletion(
      invocation,
      name,
      flags.abandon ? `This forgets "${name}" here. It keeps running on its hosts.` : cleans,
    );
    return undefined;
  }
  const preview = previewDelete(name, invocation.interrupted, { storage });
  // --force is for a cluster whose state cannot be read.
  const contents = await (isForced ? preview.catch(() => undefined) : preview);
  const opening = contents?.hostFolder
    ? `This deletes "${name}" with all its pods, and takes Kubernetes off its hosts.`
    : `This deletes "${name}" with all its ${isBilled ? 'machines and their data' : 'pods and volumes'}.`;
  const lines = [opening, ...(contents ? describeContents(contents, storage) : [])];
  await confirmDeletion(invocation, name, lines.length > 1 ? `${lines.join('\n')}\nThis cannot be undone.` : opening);
  return contents?.volumes.map(({ uid }) => uid);
}

export async function remove(invocation: Invocation, name: string, flags: Flags): Promise<void> {
  const shown = invocation.yes ? undefined : await confirm(invocation, name, flags);
  const { force, abandon } = flags;
  await runOnCluster(invocation, { operation: 'delete', name, force, abandon, storage: storageOf(flags), shown });
}
