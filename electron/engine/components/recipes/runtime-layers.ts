// The layers of the agent and base images that change only with a pin: the system, Python and Node.
import { existsSync } from 'node:fs';
import { glob, mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { AGENT_FOLDER, BASE_PYTHON, IMAGE_BINS, type Python } from '../../../../shared/common/models/agent-image.ts';
import { pythonPackages, RUNTIME_PACKAGES } from '../pins.ts';
import { runCommand } from '../install/command.ts';
import { condaCreate } from '../install/conda.ts';
import { isElf, librariesOf, loaderOf, stripped } from './elf.ts';
import { busyboxLayer } from './images.ts';
import type { BuildContext } from '../install/job.ts';
import { tarOf, withFolders, type LayerEntry } from '../install/oci-archive.ts';
import { STOCK_CAS, SYSTEM_EXTRAS } from './system-extras.ts';

const UNWANTED_MODULES =
  /^(test|idlelib|tkinter|turtledemo|ensurepip|lib2to3|pydoc_data|site-packages|config-[^/]*)(\/|$)|^(ctypes|distutils|sqlite3|unittest)\/tests?\/|^lib-dynload\/(_tkinter|nis|_test|_ctypes_test|xx|_xx)|\.opt-\d\.pyc$/;
/** All of glibc that a wheel may expect, besides the loader. */
const GLIBC = /^lib(c|m|mvec|dl|rt|pthread|util|resolv|anl|nss_files|nss_dns)\.so\.\d$/;
/** Libraries that a charm's compiled modules expect, besides those that Python itself needs. */
const MORE_LIBRARIES = ['lib/libgcc_s.so.1', 'lib/libstdc++.so.6', 'lib/libyaml-0.so.2'];
const PROGRAMS = ['bash', 'openssl'];
const REMEDY = 'Run `npm run setup` again. If it fails the same way, report it.';

export async function buildRuntimeLayers(context: BuildContext): Promise<void> {
  const prefix = await packPython(BASE_PYTHON, RUNTIME_PACKAGES, context);
  await writeLayer('system.tar', [...(await busyboxLayer(context.signal)), ...(await systemFiles(prefix))], context);
  await writeLayer('node.tar', await programs(prefix, ['bin/node'], join(IMAGE_BINS, AGENT_FOLDER).slice(1)), context);
}

export async function buildPythonLayer(python: Python, context: BuildContext): Promise<void> {
  await packPython(python, pythonPackages(python), context);
}

/** Returns the folder that the packages are in. */
async function packPython(python: Python, packages: readonly string[], context: BuildContext): Promise<string> {
  const prefix = join(context.scratch, 'runtime');
  await condaCreate(prefix, ['--relocate-prefix', '/usr/local', '--no-pyc', ...packages], context);
  context.report({ activity: 'compiling the standard library' });
  await compileStandardLibrary(prefix, `python${python}`, context.signal);
  context.report({ activity: 'packing layers' });
  await mkdir(context.output);
  await writeLayer('python.tar', await pythonFiles(prefix, `python${python}`), context);
  return prefix;
}

function writeLayer(name: string, entries: LayerEntry[], { output }: BuildContext): Promise<void> {
  return writeFile(join(output, name), tarOf(withFolders(entries)));
}

/** A layer's files have no mtime, so timestamp-checked .pyc files would be compiled again for every hook. */
async function compileStandardLibrary(prefix: string, program: string, signal: AbortSignal): Promise<void> {
  const where = ['-d', `/usr/local/lib/${program}`, '-x', '/(tests?|idlelib|lib2to3|tkinter|site-packages)/'];
  const compile = ['-I', '-B', '-m', 'compileall', '-qf', '--invalidation-mode=unchecked-hash', ...where];
  await runCommand(join(prefix, 'bin', program), [...compile, join(prefix, 'lib', program)], {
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
    await fileEntry(join(prefix, 'ssl/cacert.pem'), STOCK_CAS.slice(1)),
    ...SYSTEM_EXTRAS,
  ];
}

async function pythonFiles(prefix: string, python: string): Promise<LayerEntry[]> {
  const modules = (await matching(join(prefix, 'lib', python), '**'))
    .filter((path) => !UNWANTED_MODULES.test(path))
    .map((path) => join('lib', python, path));
  const data = ['ssl/openssl.cnf', ...(await matching(prefix, 'share/zoneinfo/**'))];
  const bins = [python, ...PROGRAMS].map((name) => `bin/${name}`);
  const files = await programs(prefix, [...bins, ...modules, ...MORE_LIBRARIES, ...data], 'usr/local');
  const link = (path: string, target: string): LayerEntry => ({ type: 'link', path, target: `/usr/local/${target}` });
  const libraries = files.map(({ path }) => /^usr\/local\/lib\/([^/]+)$/.exec(path)?.[1]).filter(Boolean);
  return [
    ...files,
    ...['usr/local/bin/python3', 'usr/local/bin/python', 'usr/bin/python3'].map((path) => link(path, `bin/${python}`)),
    ...PROGRAMS.map((name) => link(`usr/bin/${name}`, `bin/${name}`)),
    link('bin/bash', 'bin/bash'),
    // charmcraft's venv says that Python is in /usr, and Python then looks for its modules there.
    link(`usr/lib/${python}`, `lib/${python}`),
    // The loader does not look in /usr/local, and a charm's modules do not tell it to.
    ...libraries.map((name) => link(`lib64/${name}`, `lib/${name}`)),
  ];
}

/** The files at `paths`, and every library that they need except glibc. conda-forge's programs look in ../lib. */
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
