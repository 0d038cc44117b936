// The one place where an application's volume is deleted.
import { destroyedNote, keptNote } from '../../../../shared/common/models/removal.ts';
import { deleteUnchanged } from '../removal.ts';
import { type ModelNamespace, readVolumes, type Volume } from './read.ts';

export interface Outcome {
  destroyed: Volume[];
  /** Chosen, but in use again. */
  spared: Volume[];
  /** Not chosen. */
  others: Volume[];
}

/** Destroys those of the chosen volumes that nothing uses at this moment. */
export async function destroyVolumes(
  place: ModelNamespace,
  application: string | undefined,
  isChosen: (volume: Volume) => boolean,
  signal: AbortSignal,
): Promise<Outcome> {
  const destroyed: Volume[] = [];
  for (;;) {
    const volumes = await readVolumes(place, application, signal);
    const unused = volumes.filter((volume) => isChosen(volume) && volume.kept);
    if (unused.length === 0)
      return { destroyed, spared: volumes.filter(isChosen), others: volumes.filter((volume) => !isChosen(volume)) };
    await Promise.all(
      unused.map(
        async (volume) => (await deleteUnchanged(place.kube, volume.object, signal)) && destroyed.push(volume),
      ),
    );
  }
}

export function notesOn({ destroyed, spared, others }: Outcome): string[] {
  const names = (volumes: Volume[]): string[] => volumes.map(({ claim }) => claim);
  return [
    ...(destroyed.length > 0 ? [destroyedNote(names(destroyed).toSorted())] : []),
    ...(others.length > 0 ? [keptNote(names(others))] : []),
    ...spared.map(({ claim }) => `The volume ${claim} is in use, so it was not destroyed.`),
  ];
}
