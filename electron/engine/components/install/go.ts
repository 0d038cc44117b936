import { cp, mkdir } from 'node:fs/promises';
import { availableParallelism, totalmem } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { CPU, os } from '../../../../shared/node/os/index.ts';
import { assetsFolder } from '../../paths/folders.ts';
import type { GoModule } from '../go-modules.ts';
import { runCommand } from './command.ts';
import type { BuildContext } from './job.ts';
import { provideTool } from './tools.ts';

/** The linker drops debugging data, so the compiler need not make any. */
export const BUILD_FLAGS = ['-trimpath', '-buildvcs=false', '-gcflags=all=-dwarf=false'];
/** The compilers collect garbage less often, within half of the memory between them. */
const FEWER_COLLECTIONS = { GOGC: '400', GOMEMLIMIT: String(Math.floor(totalmem() / 2 / availableParallelism())) };

/** A private copy of a pinned module, and the Go to build it with. */
export interface GoWorkspace {
  folder: string;
  go(args: readonly string[], onErrorLine?: (line: string) => void): Promise<string>;
  /** Runs a program that itself calls `go`. */
  run(tool: string, args: readonly string[]): Promise<string>;
  /** The folder that holds one of its modules, downloaded and checked against go.sum. */
  sourcesOf(path: string): Promise<string>;
  /** Builds `packages` into `output`: a file, or a folder when it ends in a slash. `stamps` sets string variables. */
  build(packages: string | readonly string[], output: string, stamps?: Record<string, string>): Promise<void>;
}

export async function openGoWorkspace(module: GoModule, context: BuildContext): Promise<GoWorkspace> {
  const workspace = await emptyGoWorkspace(module, context);
  await cp(join(assetsFolder(), '..', module.folder), workspace.folder, { recursive: true });
  return workspace;
}

/** For a module that the caller writes itself. */
export async function emptyGoWorkspace(
  { name, goVersion }: Pick<GoModule, 'name' | 'goVersion'>,
  context: BuildContext,
): Promise<GoWorkspace> {
  const program = await provideTool('go', goVersion, context);
  const folder = join(context.scratch, name);
  const temporary = join(context.scratch, 'go-tmp');
  await mkdir(folder, { recursive: true });
  await mkdir(temporary, { recursive: true });

  let downloaded = 0;
  const run = (tool: string, args: readonly string[], onErrorLine?: (line: string) => void): Promise<string> =>
    runCommand(tool, args, {
      cwd: folder,
      // The user's proxy and cache settings apply, but nothing that would change what is built.
      env: {
        PATH: [dirname(program), process.env.PATH].join(delimiter),
        CGO_ENABLED: '0',
        GOOS: os.downloads.go,
        GOARCH: CPU.go,
        GOFLAGS: undefined,
        GOROOT: undefined,
        GOTOOLCHAIN: 'local',
        GOWORK: 'off',
        GOTMPDIR: temporary,
        ...FEWER_COLLECTIONS,
      },
      signal: context.signal,
      remedy: 'Check that Go can reach its module proxy and that the disk has room, then try again.',
      onErrorLine: (line) => {
        if (!line.startsWith('go: downloading')) return onErrorLine?.(line);
        context.report({ activity: 'downloading sources', done: ++downloaded, unit: 'modules' });
      },
    });
  const go: GoWorkspace['go'] = (args, onErrorLine) => run(program, args, onErrorLine);

  const build: GoWorkspace['build'] = async (packages, output, stamps = {}) => {
    const linker = ['-s -w', ...Object.entries(stamps).map(([variable, value]) => `-X ${variable}=${value}`)];
    const flags = [...BUILD_FLAGS, '-ldflags', linker.join(' ')];
    context.report({ activity: 'reading sources' });
    const stale = await go(['list', ...flags, '-deps', '-f', '{{if .Stale}}{{.ImportPath}}{{end}}'].concat(packages));
    const waiting = new Set(stale.split('\n').filter(Boolean));
    const total = waiting.size;
    const report = (): void =>
      context.report({ activity: 'compiling', done: total - waiting.size, total, unit: 'packages' });
    report();
    await go(['build', ...flags, '-v', '-o', output].concat(packages), (line) => {
      if (waiting.delete(line)) report();
    });
  };

  const sourcesOf: GoWorkspace['sourcesOf'] = async (path) =>
    (JSON.parse(await go(['mod', 'download', '-json', path])) as { Dir: string }).Dir;

  return { folder, go, run, sourcesOf, build };
}

/** Builds every `tool` of a module into bin/. */
export async function buildGoTools(module: GoModule, context: BuildContext): Promise<void> {
  const workspace = await openGoWorkspace(module, context);
  await workspace.build('tool', join(context.output, 'bin/'));
}
