import { join } from 'node:path';
import type { ClusterVolume } from '../../../../../shared/common/cluster-contents.ts';
import { namesIn } from '../../../../../shared/node/storage/files.ts';
import { IN_NODE, volumeLists } from '../supervisor-plan.ts';
import type { MachineFiles } from './machine-files.ts';

/** The supervisor's last list, and any volume's folder that the list lacks. */
export async function storedVolumes(files: MachineFiles): Promise<ClusterVolume[]> {
  const { volumes = [] } = (await volumeLists.read(files.volumes).catch(() => undefined)) ?? {};
  const folders = await namesIn(join(files.root, IN_NODE.volumes));
  const unlisted = folders.filter((folder) => !volumes.some(({ name }) => name === folder));
  return [...volumes, ...unlisted.map((name) => ({ uid: name, name }))];
}
