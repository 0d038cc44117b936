// Unpacks Debian's packages into a folder. It needs no root, and installs nothing on this computer.
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { CPU } from '../../../../shared/node/os/index.ts';
import { findOnPath } from '../../../../shared/node/process/programs.ts';
import { assetsFolder } from '../../paths/folders.ts';
import { DEBIAN_SUITE } from '../pins.ts';
import { runCommand } from './command.ts';
import { download } from './download.ts';
import type { BuildContext } from './job.ts';
import { fromFirstSource } from './sources.ts';

/** By CPU, the file of each package. `npm run pin-debian` writes them. */
export type DebianPins = Record<string, Record<string, { url: string; sha1: string; sha256: string }>>;

export const debianPinsFile = (): string => join(assetsFolder(), 'components', 'debian', 'packages.json');

const REMEDY = 'Check the network connection, and that tar and xz are installed, then try again.';
const AR = { magic: '!<arch>\n', headerSize: 60, name: [0, 16], size: [48, 58] } as const;

/** Fills `root` with the files of every pinned package. Resolves to the names of the packages' own files. */
export async function unpackDebianPackages(root: string, context: BuildContext): Promise<string[]> {
  const pins = (JSON.parse(await readFile(debianPinsFile(), 'utf8')) as DebianPins)[CPU.debian];
  if (!pins) {
    throw new SlipwayError('unsupported', `Slipway has no network tools for the CPU ${CPU.debian}.`, {
      remedy: 'Use an amd64 or arm64 computer.',
    });
  }
  const fetching = { ...context, output: join(context.scratch, 'debs'), scratch: join(context.scratch, 'apt') };
  const byApt = (isFresh: boolean) => (): Promise<void> => fromApt(Object.keys(pins), isFresh, fetching);
  const hasApt = await isDebianSuite();
  await mkdir(fetching.scratch);
  await fromFirstSource(
    "Debian's network tools",
    [hasApt && byApt(false), hasApt && byApt(true), () => fromPins(pins, fetching)],
    REMEDY,
    fetching,
  );

  context.report({ activity: 'unpacking packages' });
  await mkdir(root);
  const files = (await readdir(fetching.output)).sort();
  const data = join(fetching.scratch, 'data');
  for (const file of files) {
    await writeFile(data, dataOf(await readFile(join(fetching.output, file))));
    await runCommand('tar', ['-xf', data, '-C', root, '--no-same-owner'], { signal: context.signal, remedy: REMEDY });
  }
  return files.map(decodeURIComponent);
}

async function isDebianSuite(): Promise<boolean> {
  const release = await readFile('/etc/os-release', 'utf8').catch(() => '');
  return release.split('\n').includes(`VERSION_CODENAME=${DEBIAN_SUITE}`) && findOnPath('apt-get') !== undefined;
}

/** apt checks each file against its signed index. `isFresh` fetches a private index, in case the computer's is stale. */
async function fromApt(names: string[], isFresh: boolean, context: BuildContext): Promise<void> {
  const { output, scratch, signal } = context;
  context.report({ activity: 'fetching from Debian' });
  await mkdir(output);
  const options = isFresh ? await privateAptIndex(scratch, CPU.debian, signal) : [];
  await runCommand('apt-get', ['download', ...options, ...names], { cwd: output, signal, remedy: REMEDY });
}

/** Fetches the index of this computer's apt sources into `folder`. Resolves to the options with which apt uses it. */
export async function privateAptIndex(folder: string, cpu: string, signal: AbortSignal): Promise<string[]> {
  await mkdir(join(folder, 'lists', 'partial'), { recursive: true });
  // The computer's hooks are for its own index, and need root.
  const settings = [
    `Dir::State::Lists "${folder}/lists"; Dir::State::Status "/dev/null"; Dir::Cache "${folder}";`,
    `#clear APT::Architectures; APT::Architecture "${cpu}"; APT::Architectures { "${cpu}"; };`,
    '#clear APT::Update; #clear Acquire::IndexTargets::deb::DEP-11;',
  ];
  const file = join(folder, 'apt.conf');
  await writeFile(file, `${settings.join('\n')}\n`);
  // A source of other software may fail. What counts is whether the download then works.
  await runCommand('apt-get', ['update', '-c', file], { signal, remedy: REMEDY }).catch(() => signal.throwIfAborted());
  return ['-c', file];
}

async function fromPins(pins: DebianPins[string], context: BuildContext): Promise<void> {
  await mkdir(context.output);
  for (const { url, sha1, sha256 } of Object.values(pins)) {
    const path = join(context.output, url.slice(url.lastIndexOf('/') + 1));
    await download({ url, sha256 }, path, context).catch((error: unknown) => {
      if (!(error instanceof SlipwayError && error.code === 'download-failed')) throw error;
      // A point release drops the old file from the pool, and the snapshots keep it for good.
      return download({ url: `https://snapshot.debian.org/file/${sha1}`, sha256 }, path, context);
    });
  }
}

/** The compressed tar of a package's files. A package is an `ar` archive. */
export function dataOf(deb: Buffer): Buffer {
  let at = deb.toString('latin1', 0, AR.magic.length) === AR.magic ? AR.magic.length : deb.length;
  while (at + AR.headerSize <= deb.length) {
    const field = ([from, to]: readonly [number, number]): string => deb.toString('latin1', at + from, at + to).trim();
    const size = /^\d+$/.test(field(AR.size)) ? Number(field(AR.size)) : Infinity;
    const start = at + AR.headerSize;
    if (field(AR.name).startsWith('data.tar') && start + size <= deb.length) return deb.subarray(start, start + size);
    at = start + size + (size % 2);
  }
  throw new SlipwayError('unusable-file', "One of Debian's packages holds no files.", { remedy: REMEDY });
}
