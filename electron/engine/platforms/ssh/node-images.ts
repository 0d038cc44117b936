// Gives images to every host of a running cluster at once.
import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { HostAnswer } from '../../../../shared/common/answers.ts';
import { codeOf, SlipwayError, toFailure } from '../../../../shared/common/errors.ts';
import { hostTitle, wantedHosts } from '../../../../shared/common/hosts.ts';
import { makePrivateFolder, removeWhole } from '../../../../shared/node/storage/files.ts';
import { makeScratch } from '../../../../shared/node/storage/scratch.ts';
import { openImageArchive } from '../../components/image-archive.ts';
import { fullImageName } from '../../components/image-names.ts';
import { compressedImage, writeAssembled } from '../../components/install/oci-archive.ts';
import { vetArchive } from '../../components/vet-archive.ts';
import type { ImageContext, NodeImages, StoredCluster } from '../node-images.ts';
import { isConnectionFailure } from './host/failures.ts';
import type { NamedImages } from './host/images.ts';
import { importImages } from './host/prepare.ts';
import { SshHost } from './host/ssh-host.ts';
import { describeArchive, keepImages, keptFolder, type KeptImages, keptImages, withNewer } from './kept-images.ts';

/** Hosts that may be in the cluster, and did not take the images. */
type Missed = { host: HostAnswer; error: unknown }[];

export function sshImages(cluster: StoredCluster): NodeImages {
  /** `make` writes the new archives into `scratch`. Each host also gets any kept one that it missed before. */
  async function give(
    make: (scratch: string, kept: KeptImages[]) => Promise<KeptImages[]>,
    context: ImageContext,
  ): Promise<{ names: string[]; missed: Missed }> {
    await makePrivateFolder(keptFolder(cluster.folder));
    await using stack = new AsyncDisposableStack();
    const scratch = stack.adopt(await makeScratch(keptFolder(cluster.folder), 'new-'), removeWhole);
    const kept = await keptImages(cluster.folder, context.signal);
    const added = await make(scratch, kept);
    const all = withNewer(kept, added);
    const missed = await sendToHosts(cluster, all, context);
    // Only now, since an archive that containerd refuses would keep every later host from joining.
    if (added.length > 0) await keepImages(cluster.folder, all);
    return { names: added.flatMap(({ names }) => names), missed };
  }

  return {
    async load(archive, context): Promise<string[]> {
      const { names, missed } = await give(async (scratch) => [await copyOf(archive, scratch, context)], context);
      if (missed.length > 0) throw partlyDone(missed);
      return names;
    },
    async supply(images, context): Promise<string[]> {
      const { names, missed } = await give(async (scratch, kept) => {
        const lacked = images.filter(({ name, manifest }) =>
          kept.every(({ names: held, origin }) => origin !== manifest.digest || !held.includes(name)),
        );
        const pack = async (image: (typeof images)[number], index: number): Promise<KeptImages> => {
          const archive = join(scratch, `${index}.tar`);
          await writeAssembled(archive, [await compressedImage(image)]);
          return describeArchive(archive, { names: [image.name], origin: image.manifest.digest }, context.signal);
        };
        return Promise.all(lacked.map(pack));
      }, context);
      allowHostsDown(missed, context);
      return names;
    },
    async send(archives, context): Promise<void> {
      allowHostsDown(await sendToHosts(cluster, archives, context), context);
    },
  };
}

/** As a plain tar, which is all that containerd reads. */
async function copyOf(archive: string, scratch: string, { signal, waitingFor }: ImageContext): Promise<KeptImages> {
  waitingFor('the archive to be read');
  let source = archive;
  // A pipe can be read only once.
  if ((await stat(archive)).isFIFO())
    await pipeline(createReadStream(archive), createWriteStream((source = join(scratch, 'piped'))), { signal });
  const spelt = await vetArchive(source, archive, signal);
  const copy = join(scratch, 'copy.tar');
  await pipeline(await openImageArchive(source), createWriteStream(copy), { signal });
  const names = [...new Set(spelt.map((name) => fullImageName(name) ?? name))];
  return describeArchive(copy, { names, spellings: spelt.filter((name) => !names.includes(name)) }, signal);
}

/** Only a host can say whether it is a spare. Throws if none took the images. */
async function sendToHosts(
  { answers, id }: StoredCluster,
  images: readonly NamedImages[],
  { signal, waitingFor }: ImageContext,
): Promise<Missed> {
  const waiting = new Set(answers.hosts);
  const missed: Missed = [];
  let taken = 0;
  const report = (): void => waitingFor(`${[...waiting].map(hostTitle).join(', ')} to take the images`);
  async function sendTo(host: HostAnswer): Promise<void> {
    const connection = new SshHost(host.address, { configFile: answers.variables.SSH_CONFIG || undefined });
    try {
      await importImages(connection, { owner: id, images, signal });
      taken++;
    } catch (error) {
      if (codeOf(error) !== 'host-not-claimed') missed.push({ host, error });
    } finally {
      await connection.close();
    }
    if (waiting.delete(host) && waiting.size > 0) report();
  }
  report();
  await Promise.all([...waiting].map(sendTo));
  signal.throwIfAborted();
  if (taken >= wantedHosts(answers).length) return [];
  if (taken > 0) return missed;
  throw (
    missed[0]?.error ??
    new SlipwayError('host-not-claimed', `None of the hosts belongs to "${answers.name}" any more.`, {
      remedy: 'Check that their addresses still lead to the same hosts.',
    })
  );
}

/** A host that is down must not stop a deploy, since its pods go to the others. */
function allowHostsDown(missed: Missed, { note }: ImageContext): void {
  const refused = missed.filter(({ error }) => !isConnectionFailure(error));
  if (refused.length > 0) throw partlyDone(refused);
  for (const { host } of missed) {
    const later = 'It gets any that it lacks with the next `model add`, deploy or `cluster load`.';
    note(`${hostTitle(host)} did not answer, so it was sent no images. ${later}`);
  }
}

function partlyDone(missed: Missed): SlipwayError {
  const { code, message, remedy, logTail } = toFailure(missed[0]?.error);
  const titles = missed.map(({ host }) => hostTitle(host)).join(', ');
  return new SlipwayError(code, `The images are on every host but ${titles}. ${message}`, { remedy, logTail });
}
