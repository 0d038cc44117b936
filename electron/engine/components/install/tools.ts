// The programs that set-up itself needs. The machine's own copy is used when it is new enough.
import { join } from 'node:path';
import coerce from 'semver/functions/coerce.js';
import { CPU, os } from '../../../../shared/node/os/index.ts';
import { findOnPath, isExecutable } from '../../../../shared/node/process/programs.ts';
import { cacheEntry } from '../cache.ts';
import { TOOL_VERSIONS } from '../pins.ts';
import { runCommand } from './command.ts';
import { condaCreate, hasMicromamba } from './conda.ts';
import { downloadArchive, type Release } from './download.ts';
import type { Job, BuildContext } from './job.ts';
import { fromFirstSource } from './sources.ts';
import { fillCacheEntry } from './staging.ts';

type ToolName = keyof typeof TOOL_VERSIONS;

interface Tool {
  versionArgument: string;
  condaPackage: string;
  release: Release;
  /** How many folders deep the archive's contents are. */
  leadingFolders: number;
  installCommand: string;
}

const { go: GO_OS, node: NODE_OS, archive: ARCHIVE } = os.downloads;
const NODE_RELEASE = `https://nodejs.org/dist/v${TOOL_VERSIONS.node}`;
const GO_ARCHIVE = `https://dl.google.com/go/go${TOOL_VERSIONS.go}.${GO_OS}-${CPU.go}.${ARCHIVE}`;
const KUSTOMIZE_RELEASE = `https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize%2Fv${TOOL_VERSIONS.kustomize}`;

const TOOLS: Record<ToolName, Tool> = {
  node: {
    versionArgument: '--version',
    condaPackage: 'nodejs',
    release: {
      url: `${NODE_RELEASE}/node-v${TOOL_VERSIONS.node}-${NODE_OS}-${CPU.node}.${ARCHIVE}`,
      checksumUrl: `${NODE_RELEASE}/SHASUMS256.txt`,
    },
    leadingFolders: 1,
    installCommand: `nvm install ${TOOL_VERSIONS.node}`,
  },
  go: {
    versionArgument: 'version',
    condaPackage: 'go-nocgo',
    release: { url: GO_ARCHIVE, checksumUrl: `${GO_ARCHIVE}.sha256` },
    leadingFolders: 1,
    installCommand: os.installGoCommand,
  },
  kustomize: {
    versionArgument: 'version',
    condaPackage: 'kustomize',
    release: {
      url: `${KUSTOMIZE_RELEASE}/kustomize_v${TOOL_VERSIONS.kustomize}_${GO_OS}_${CPU.go}.${ARCHIVE}`,
      checksumUrl: `${KUSTOMIZE_RELEASE}/checksums.txt`,
    },
    leadingFolders: 0,
    installCommand: `go install sigs.k8s.io/kustomize/kustomize/v5@v${TOOL_VERSIONS.kustomize}`,
  },
};

/** The path of a tool of at least that version, fetched into the cache when the machine has none. */
export async function provideTool(name: ToolName, oldest: string, job: Job): Promise<string> {
  const found = findOnPath(name);
  if (found && isAtLeast(await versionOf(name, found, job), oldest)) return found;

  const folder = cacheEntry('tools', name, TOOL_VERSIONS[name]);
  const report: Job['report'] = (progress) =>
    job.report({ ...progress, activity: `getting ${name}, ${progress.activity}` });
  await fillCacheEntry(
    {
      folder,
      isReady: async () => isAtLeast(await versionOf(name, programIn(folder, name), job), TOOL_VERSIONS[name]),
      make: (context) => fetchTool(name, oldest, folder, context),
    },
    { signal: job.signal, report },
  );
  return programIn(folder, name);
}

export function isAtLeast(version: string | undefined, oldest: string): boolean {
  return (coerce(version)?.compare(coerce(oldest) ?? oldest) ?? -1) >= 0;
}

function fetchTool(name: ToolName, oldest: string, folder: string, context: BuildContext): Promise<void> {
  const { condaPackage, release, leadingFolders, installCommand } = TOOLS[name];
  const fromConda = ['--relocate-prefix', folder, `${condaPackage}==${TOOL_VERSIONS[name]}`];
  return fromFirstSource(
    `${name} ${oldest} or later`,
    [
      hasMicromamba() && (() => condaCreate(context.output, fromConda, context)),
      () => downloadArchive(release, leadingFolders, context),
    ],
    `Put it on PATH, for example with \`${installCommand}\`, then try again.`,
    context,
  );
}

function programIn(folder: string, name: ToolName): string {
  const atTop = join(folder, os.executableName(name));
  return isExecutable(atTop) ? atTop : join(folder, 'bin', os.executableName(name));
}

async function versionOf(name: ToolName, program: string, { signal }: Job): Promise<string | undefined> {
  // Left alone, Go may switch to whichever version the current folder asks for.
  const env = { GOTOOLCHAIN: 'local', GOROOT: undefined };
  const answer = await runCommand(program, [TOOLS[name].versionArgument], { signal, env, remedy: '' }).catch(() => '');
  signal.throwIfAborted();
  return /\d+\.\d+(\.\d+)?/.exec(answer)?.[0];
}
