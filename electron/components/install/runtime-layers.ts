// The layers of the agent and base images that change only with a pin: the system, Python and Node.
import { existsSync } from 'node:fs';
import { glob, mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { SlipwayError } from '../../../shared/errors.ts';
import { AGENT_FOLDER, BASE_PYTHON, IMAGE_BINS } from '../../../shared/models/agent-image.ts';
import { RUNTIME_PACKAGES } from '../pins.ts';
import { runCommand } from './command.ts';
import { condaCreate } from './conda.ts';
import { isElf, librariesOf, loaderOf, stripped } from './elf.ts';
import { busyboxLayer } from './images.ts';
import type { Workshop } from './job.ts';
import { tarOf, withFolders, type LayerEntry } from './oci-archive.ts';

const PYTHON = `python${BASE_PYTHON}`;
const STANDARD_LIBRARY = `lib/${PYTHON}`;
const UNWANTED_MODULES =
  /^(test|idlelib|tkinter|turtledemo|ensurepip|lib2to3|pydoc_data|site-packages|config-[^/]*)(\/|$)|^lib-dynload\/(_tkinter|_test|_ctypes_test|xx|_xx)|\.opt-\d\.pyc$/;
/** All of glibc that a wheel may expect, besides the loader. */
const GLIBC = /^lib(c|m|mvec|dl|rt|pthread|util|resolv|anl|nss_files|nss_dns)\.so\.\d$/;
/** Wheels with C++ or Rust in them count on these too. */
const WHEEL_LIBRARIES = ['libgcc_s.so.1', 'libstdc++.so.6'];
const PROFILE = 'for snippet in /etc/profile.d/*.sh; do [ ! -r "$snippet" ] || . "$snippet"; done\n';
const REMEDY = 'Run `npm run setup` again. If it fails the same way, report it.';

export async function buildRuntimeLayers(workshop: Workshop): Promise<void> {
  const prefix = join(workshop.scratch, 'runtime');
  await condaCreate(prefix, ['--relocate-prefix', '/usr/local', ...RUNTIME_PACKAGES], workshop);
  workshop.report({ activity: 'compiling the standard library' });
  await compileStandardLibrary(prefix, workshop.signal);
  workshop.report({ activity: 'packing layers' });
  await mkdir(workshop.output);
  const write = (name: string, entries: LayerEntry[]): Promise<void> =>
    writeFile(join(workshop.output, name), tarOf(withFolders(entries)));
  await write('system.tar', [...(await busyboxLayer(workshop.signal)), ...(await systemFiles(prefix))]);
  await write('python.tar', await pythonFiles(prefix));
  await write('node.tar', await programs(prefix, ['bin/node'], join(IMAGE_BINS, AGENT_FOLDER).slice(1)));
}

/** A layer's files have no dates, so compiled modules that go by dates would be compiled again for every hook. */
async function compileStandardLibrary(prefix: string, signal: AbortSignal): Promise<void> {
  const where = ['-d', `/usr/local/${STANDARD_LIBRARY}`, '-x', '/(test|idlelib|lib2to3|site-packages)/'];
  const compile = ['-I', '-B', '-m', 'compileall', '-qf', '--invalidation-mode=unchecked-hash', ...where];
  await runCommand(join(prefix, 'bin', PYTHON), [...compile, join(prefix, STANDARD_LIBRARY)], {
    signal,
    remedy: REMEDY,
  });
}

async function systemFiles(prefix: string): Promise<LayerEntry[]> {
  const [sysroot = ''] = await matching(prefix, '*-conda-linux-gnu/sysroot');
  const root = join(prefix, sysroot);
  const loader = loaderOf(await readFile(join(prefix, 'bin/node'))) ?? '';
  const libraries = (await matching(root, 'lib64/*')).filter((path) => GLIBC.test(basename(path)));
  return [
    await fileEntry(join(root, 'lib64', basename(loader)), loader.slice(1)),
    ...(await filesOf(root, [...libraries, ...(await matching(root, 'usr/lib/locale/C.utf8/**'))], '')),
    await fileEntry(join(prefix, 'ssl/cacert.pem'), 'etc/ssl/certs/ca-certificates.crt'),
    { type: 'file', path: 'etc/profile', contents: PROFILE },
    { type: 'link', path: 'usr/local/ssl/cert.pem', target: '/etc/ssl/certs/ca-certificates.crt' },
  ];
}

async function pythonFiles(prefix: string): Promise<LayerEntry[]> {
  const modules = (await matching(join(prefix, STANDARD_LIBRARY), '**'))
    .filter((path) => !UNWANTED_MODULES.test(path))
    .map((path) => join(STANDARD_LIBRARY, path));
  const extras = [...WHEEL_LIBRARIES.map((name) => `lib/${name}`), ...(await matching(prefix, 'share/zoneinfo/**'))];
  const link = (path: string, program: string): LayerEntry => ({
    type: 'link',
    path,
    target: `/usr/local/bin/${program}`,
  });
  return [
    ...(await programs(prefix, [`bin/${PYTHON}`, 'bin/bash', ...modules, ...extras], 'usr/local')),
    ...['usr/local/bin/python3', 'usr/local/bin/python', 'usr/bin/python3'].map((path) => link(path, PYTHON)),
    link('bin/bash', 'bash'),
    // The loader does not look in /usr/local, and a wheel does not tell it to.
    ...[...WHEEL_LIBRARIES, 'libz.so.1'].map((name): LayerEntry => ({
      type: 'link',
      path: `lib64/${name}`,
      target: `/usr/local/lib/${name}`,
    })),
  ];
}

/** The files, and every library that they need but glibc. conda-forge's programs look for those in ../lib. */
async function programs(prefix: string, paths: readonly string[], into: string): Promise<LayerEntry[]> {
  const wanted = new Set(paths);
  const entries: LayerEntry[] = [];
  for (const path of wanted) {
    for (const entry of await filesOf(prefix, [path], into)) {
      entries.push(entry);
      for (const library of isElf(entry.contents) ? librariesOf(entry.contents) : []) {
        if (GLIBC.test(library) || library.startsWith('ld-linux')) continue;
        if (existsSync(join(prefix, 'lib', library))) wanted.add(`lib/${library}`);
        else throw new SlipwayError('library-missing', `${path} needs ${library}.`, { remedy: REMEDY });
      }
    }
  }
  return entries;
}

type FileEntry = LayerEntry & { type: 'file'; contents: Buffer };

async function filesOf(root: string, paths: readonly string[], into: string): Promise<FileEntry[]> {
  const entries: FileEntry[] = [];
  for (const path of paths) {
    if (!(await stat(join(root, path))).isDirectory())
      entries.push(await fileEntry(join(root, path), join(into, path)));
  }
  return entries;
}

async function fileEntry(source: string, path: string): Promise<FileEntry> {
  const contents = await readFile(source);
  return isElf(contents)
    ? { type: 'file', path, mode: 0o755, contents: stripped(contents) }
    : { type: 'file', path, contents };
}

async function matching(folder: string, pattern: string): Promise<string[]> {
  return (await Array.fromAsync(glob(pattern, { cwd: folder }))).sort();
}
