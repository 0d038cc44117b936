import { readFile } from 'node:fs/promises';
import { SlipwayError } from '../../../../shared/errors.ts';
import { componentFile } from '../../../components/index.ts';
import { runTool } from '../../../process/tools.ts';
import { ARCHIVE_REMEDY, openImageArchive } from '../../../storage/image-archive.ts';
import { IN_NODE } from '../guest-plan.ts';

/** Imports an archive into the node whose sandbox `pid` leads, and returns the names of its images. */
export async function loadImage(pid: number, archive: string, signal: AbortSignal): Promise<string[]> {
  const inNode = (path: string): string => `/proc/${pid}/root${path}`;
  const snapshotter = /snapshotter = "(\w+)"/.exec(await readFile(inNode(IN_NODE.snapshotterConfig), 'utf8'))?.[1];
  const ctr = await componentFile('containerd', 'bin/ctr', signal);
  const target = [`--address=${inNode(IN_NODE.containerdSocket)}`, '--namespace=k8s.io'];
  const args = [...target, 'images', 'import', '--local', `--snapshotter=${snapshotter}`, '-'];
  const output = await runTool(ctr, args, { signal, remedy: ARCHIVE_REMEDY, input: await openImageArchive(archive) });
  const names = output.flatMap((line) => /^unpacking (\S+) /.exec(line)?.[1] ?? []);
  if (names.length > 0) return names;
  throw new SlipwayError('image-unnamed', `${archive} holds no image with a name, so no pod could ask for it.`, {
    remedy: ARCHIVE_REMEDY,
  });
}
