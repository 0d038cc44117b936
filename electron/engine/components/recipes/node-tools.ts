// What hosts and their images need that is not written in Go, whatever the version of Kubernetes.
import { glob, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { unpackDebianPackages } from '../install/debian.ts';
import type { BuildContext } from '../install/job.ts';
import { type LayerEntry, tarOf, withFolders } from '../install/oci-archive.ts';
import { NODE_FOLDERS } from '../node-layout.ts';
import { LIBRARY_FOLDER, librariesFor, readFrom } from './debian-root.ts';
import { loaderOf } from './elf.ts';
import { busyboxLayer } from './images.ts';
import { runcFiles } from './runc.ts';

/** One program that acts by the name that it is called by. It uses nftables, as Debian and Ubuntu do. */
const XTABLES = 'xtables-nft-multi';
const IPTABLES = ['iptables', 'ip6tables'].flatMap((name) => [name, `${name}-save`, `${name}-restore`]);
const OTHER_TOOLS = ['ipset', 'conntrack'];
const EXTENSIONS = `${LIBRARY_FOLDER}/xtables`;
/** conda-forge's builds of Kubernetes load these. */
const GLIBC = ['libc.so.6', 'libpthread.so.0', 'libresolv.so.2', 'libdl.so.2'];
const COMMON_LICENCES = ['GPL-2', 'GPL-3', 'LGPL-2.1', 'LGPL-3', 'Apache-2.0', 'Artistic'];

type Files = Map<string, Buffer>;

interface NetworkTools {
  programs: Files;
  extensions: Files;
  libraries: Files;
  /** The path at which the programs expect their loader. */
  loader: string;
}

export async function buildNodeTools(context: BuildContext): Promise<void> {
  const root = join(context.scratch, 'debian');
  const packages = await unpackDebianPackages(root, context);
  const runc = await runcFiles(context);
  context.report({ activity: 'packing layers' });
  const tools = await readNetworkTools(root);
  const busybox = await busyboxLayer(context.signal);
  const write = (name: string, entries: LayerEntry[]): Promise<void> =>
    writeFile(join(context.output, name), tarOf(withFolders(entries)));
  await mkdir(context.output);
  await write('host.tar', [...runc, ...forHost(tools, busybox)]);
  await write('network-tools.tar', [...busybox, ...(await forImages(tools, root))]);
  await write('keepalived.tar', await keepalivedLayer(root, tools.libraries));
  await writeFile(join(context.output, 'NOTICE'), await noticeOf(root, packages));
}

async function readAll(names: readonly string[], read: (name: string) => Promise<Buffer>): Promise<Files> {
  return new Map(await Promise.all(names.map(async (name) => [name, await read(name)] as const)));
}

function within(folder: string, files: Files): LayerEntry[] {
  const top = folder.replace(/^\//, '');
  return Array.from(files, ([name, contents]) => ({ type: 'file', path: `${top}/${name}`, mode: 0o755, contents }));
}

async function readNetworkTools(root: string): Promise<NetworkTools> {
  const programs = await readAll([XTABLES, ...OTHER_TOOLS], (name) => readFrom(root, name));
  // Those of arptables and ebtables are left out.
  const names = (await readdir(join(root, EXTENSIONS))).filter((name) => /^lib(xt|ipt|ip6t)_/.test(name)).sort();
  const extensions = await readAll(names, (name) => readFile(join(root, EXTENSIONS, name)));
  const loader = loaderOf(await readFrom(root, XTABLES)) ?? '';
  const libraries = await librariesFor(root, [...programs.values(), ...extensions.values()], GLIBC);
  return { programs, extensions, libraries, loader };
}

async function forImages(
  { programs, extensions, libraries, loader }: NetworkTools,
  root: string,
): Promise<LayerEntry[]> {
  return [
    ...within('usr/sbin', programs),
    ...IPTABLES.map((name): LayerEntry => ({ type: 'link', path: `usr/sbin/${name}`, target: XTABLES })),
    ...within(EXTENSIONS, extensions),
    ...within(LIBRARY_FOLDER, libraries),
    { type: 'link', path: loader.slice(1), target: `/${LIBRARY_FOLDER}/${basename(loader)}` },
    { type: 'file', path: 'etc/protocols', contents: await readFile(join(root, 'etc/protocols')) },
    { type: 'folder', path: 'run' },
    { type: 'link', path: 'var/run', target: '../run' },
  ];
}

/** A host's glibc may be older than Debian's, so scripts start the tools with their own loader and libraries. */
function forHost({ programs, extensions, libraries, loader }: NetworkTools, busybox: LayerEntry[]): LayerEntry[] {
  const own = `${NODE_FOLDERS.lib}/network`;
  const start = `XTABLES_LIBDIR=${own}/xtables exec ${own}/${basename(loader)} --library-path ${own}`;
  const script = (name: string, program: string): [string, Buffer] => [
    name,
    Buffer.from(`#!/bin/sh\n${start} --argv0 ${name} ${own}/${program} "$@"\n`),
  ];
  const scripts = [...IPTABLES.map((name) => script(name, XTABLES)), ...OTHER_TOOLS.map((name) => script(name, name))];
  return [
    ...within(NODE_FOLDERS.bin, new Map(scripts)),
    ...within(own, new Map([...programs, ...libraries])),
    ...within(`${own}/xtables`, extensions),
    ...busybox
      .filter(({ path }) => path === 'bin/busybox')
      .map((entry) => ({ ...entry, path: `${NODE_FOLDERS.bin.slice(1)}/busybox` })),
  ];
}

/** Goes on top of the network tools. BusyBox's wget leaves TLS to openssl. */
async function keepalivedLayer(root: string, below: Files): Promise<LayerEntry[]> {
  const programs = await readAll(['keepalived', 'openssl'], (name) => readFrom(root, name));
  const libraries = [...(await librariesFor(root, programs.values()))].filter(([name]) => !below.has(name));
  return [...within('usr/sbin', programs), ...within(LIBRARY_FOLDER, new Map(libraries))];
}

/** Several are under the GPL, so their licences and the way to their sources travel with them. */
async function noticeOf(root: string, packages: readonly string[]): Promise<string> {
  const copyrights = await Array.fromAsync(glob('usr/share/doc/*/copyright', { cwd: root }));
  const parts = [
    "The network tools and keepalived are taken, unchanged, from these packages of Debian's.",
    "Each one's source is at https://snapshot.debian.org/binary/NAME/, under its version.\n",
    ...packages,
  ];
  for (const path of [...copyrights.sort(), ...COMMON_LICENCES.map((name) => `usr/share/common-licenses/${name}`)]) {
    const title = basename(path) === 'copyright' ? basename(dirname(path)) : basename(path);
    parts.push(`\n==== ${title}\n`, await readFile(join(root, path), 'utf8'));
  }
  return parts.join('\n');
}
