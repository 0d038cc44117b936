// Refuses, before the node sees it, an archive whose images no pod could run.
import { addAbortSignal } from 'node:stream';
import { InputError } from '../../../shared/common/errors.ts';
import { shellWord } from '../../../shared/common/shell.ts';
import { CPU } from '../../../shared/node/os/index.ts';
import { ARCHIVE_REMEDY, openImageArchive } from './image-archive.ts';
import { type ArchivedImage, imagesIn, UnreadableArchive } from './image-index.ts';
import { unusableFile } from '../../../shared/node/storage/user-files.ts';
import { fullImageName } from './image-names.ts';

/** containerd runs these too. */
const OLDER_CPU: Record<string, string> = { amd64: '386', arm64: 'arm' };
/** Other names that containerd takes for a CPU. */
const ALIASES = new Map([
  ['x86_64', 'amd64'],
  ['aarch64', 'arm64'],
]);

function refuseName({ name, isOnlyTag }: ArchivedImage, archive: string): void {
  if (!isOnlyTag && fullImageName(name)) return;
  const has = `${isOnlyTag ? 'only the tag' : 'the invalid name'} ${JSON.stringify(name.slice(0, 200))}`;
  const source = shellWord(`oci-archive:${archive}:${name}`);
  throw new InputError('image-unnamed', `An image in ${archive} has ${has}, so no pod could ask for it.`, {
    remedy: isOnlyTag
      ? `Give it a whole name, and load the result: \`skopeo copy ${source} oci-archive:named.tar:localhost/app:dev\`.`
      : 'Save it again under a lower-case name, such as localhost/app:dev.',
  });
}

function refuseCpu({ name, platforms }: ArchivedImage, archive: string): void {
  const ours = `linux/${CPU.go}`;
  const theirs = new Set(platforms.map(({ os, architecture: cpu }) => `${os || 'linux'}/${ALIASES.get(cpu) ?? cpu}`));
  if (theirs.size === 0 || theirs.has(ours) || theirs.has(`linux/${OLDER_CPU[CPU.go]}`)) return;
  const message = `${name} in ${archive} is built for ${[...theirs].join(' and ')}, but this cluster runs ${ours}.`;
  throw new InputError('wrong-architecture', message, {
    remedy: `Build or pull it with \`--platform ${ours}\`, and save it again. Nothing was loaded.`,
  });
}

/** `file` is the archive, or a copy of it. Resolves to the names of its images, as it spells them. */
export async function vetArchive(file: string, archive: string, signal: AbortSignal): Promise<string[]> {
  const images = await imagesIn(addAbortSignal(signal, await openImageArchive(file))).catch((error: unknown) => {
    signal.throwIfAborted();
    throw error instanceof UnreadableArchive ? unusableFile(archive, error.message, ARCHIVE_REMEDY) : error;
  });
  if (images.length === 0) {
    throw new InputError('image-unnamed', `${archive} holds no image with a name, so no pod could ask for it.`, {
      remedy: ARCHIVE_REMEDY,
    });
  }
  for (const image of images) {
    refuseName(image, archive);
    refuseCpu(image, archive);
  }
  return images.map(({ name }) => name);
}
