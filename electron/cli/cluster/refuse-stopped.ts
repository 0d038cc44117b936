import { absenceOf } from '../../engine/clusters/absence.ts';

/** A refused connection would not say why. Anything else that is wrong with it is for the command to find. */
export async function refuseStopped(name: string): Promise<void> {
  const absence = await absenceOf(name);
  if (absence?.code === 'cluster-stopped') throw absence;
}
