import { InputError } from '../../../shared/common/errors.ts';
import { FOLDER_BACK_WARNING } from '../../../shared/common/move.ts';
import type { MoveDestination } from '../../../shared/common/requests.ts';
import { existing } from '../../engine/clusters/plan.ts';
import { Journal } from '../../engine/clusters/operations/move/journal.ts';
import { ClusterStore } from '../../engine/clusters/store.ts';
import type { Invocation } from '../invocation.ts';
import { askLine, canAsk } from '../terminal/ask.ts';
import { runOnCluster } from './follow.ts';

interface MoveFlags {
  toSelf?: boolean;
  toKubeconfig?: string;
  toDirectory?: string;
  back?: boolean;
  fromKubeconfig?: string;
  context?: string;
  force?: boolean;
}

function destinationOf(flags: MoveFlags): MoveDestination {
  const { toSelf, toKubeconfig, toDirectory, back, fromKubeconfig, context, force } = flags;
  const usage = (message: string): InputError =>
    new InputError('usage', message, { remedy: '`slipway cluster move --help` shows how it is used.' });
  if ([toSelf, toKubeconfig, toDirectory, back].filter((flag) => flag !== undefined).length !== 1)
    throw usage('Give exactly one of --to-self, --to-kubeconfig, --to-directory and --back.');
  if (Object.values(flags).includes('')) throw usage('An option has an empty value.');
  if (!back && (fromKubeconfig || force)) throw usage('--from-kubeconfig and --force go with --back.');
  if (context && !toKubeconfig && !fromKubeconfig)
    throw usage('--context goes with --to-kubeconfig or --from-kubeconfig.');
  if (toKubeconfig) return { to: 'target', target: { kubeconfig: toKubeconfig, context } };
  if (toDirectory) return { to: 'directory', directory: toDirectory };
  return back ? { to: 'back', kubeconfig: fromKubeconfig, context, force } : { to: 'self' };
}

/** Only the user knows whether a folder has been imported. */
async function confirmNotImported(invocation: Invocation, store: ClusterStore): Promise<void> {
  const { phase } = await store.record();
  if (invocation.yes || (phase !== 'moved' && phase !== 'moving')) return;
  const { place, stage } = (await Journal.read(store)).entry;
  if (place.kind !== 'directory' || stage !== 'released') return;
  const question = `${FOLDER_BACK_WARNING} Was ${place.directory} never imported? Type yes to confirm: `;
  if (canAsk(invocation) && (await askLine(invocation, question)) === 'yes') return;
  throw new InputError('not-confirmed', FOLDER_BACK_WARNING, {
    remedy: 'If it was imported, name that cluster with --from-kubeconfig. If it never was, add --yes.',
  });
}

export async function move(invocation: Invocation, name: string, flags: MoveFlags): Promise<void> {
  const destination = destinationOf(flags);
  if (destination.to === 'back' && !destination.kubeconfig) await confirmNotImported(invocation, await existing(name));
  await runOnCluster(invocation, { operation: 'move', name, destination });
}
