// The programs that set-up itself needs. Each is the machine's own when that is new enough.
import { join } from 'node:path';
import { cacheEntry } from '../cache.ts';
import { TOOL_VERSIONS } from '../pins.ts';
import { executableName, findProgram, isExecutable, runCommand } from './command.ts';
import { condaCreate, hasMicromamba } from './conda.ts';
import { downloadArchive, type Release } from './download.ts';
import type { Job, Workshop } from './job.ts';
import { fromFirstSource } from './sources.ts';
import { fillCacheEntry } from './staging.ts';

/** This machine, in Go's words, which Kubernetes and OCI images use too. */
export const GO_OS = process.platform === 'win32' ? 'windows' : process.platform;
export const GO_ARCH = process.arch === 'x64' ? 'amd64' : process.arch;

type ToolName = keyof typeof TOOL_VERSIONS;

interface Tool {
  versionArgument: string;
  condaPackage: string;
  release: Release;
  /** How many folders deep the archive's contents are. */
  leadingFolders: number;
  installCommand: string;
}

const ARCHIVE = process.platform === 'win32' ? 'zip' : 'tar.gz';
const NODE_RELEASE = `https://nodejs.org/dist/v${TOOL_VERSIONS.node}`;
const NODE_OS = process.platform === 'win32' ? 'win' : process.platform;
const GO_ARCHIVE = `https://dl.google.com/go/go${TOOL_VERSIONS.go}.${GO_OS}-${GO_ARCH}.${ARCHIVE}`;
const KUSTOMIZE_RELEASE = `https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize%2Fv${TOOL_VERSIONS.kustomize}`;

const TOOLS: Record<ToolName, Tool> = {
  node: {
    versionArgument: '--version',
    condaPackage: 'nodejs',
    release: {
      url: `${NODE_RELEASE}/node-v${TOOL_VERSIONS.node}-${NODE_OS}-${process.arch}.${ARCHIVE}`,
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
    installCommand: process.platform === 'linux' ? 'sudo snap install go --classic' : 'brew install go',
  },
  kustomize: {
    versionArgument: 'version',
    condaPackage: 'kustomize',
    release: {
      url: `${KUSTOMIZE_RELEASE}/kustomize_v${TOOL_VERSIONS.kustomize}_${GO_OS}_${GO_ARCH}.${ARCHIVE}`,
      checksumUrl: `${KUSTOMIZE_RELEASE}/checksums.txt`,
    },
    leadingFolders: 0,
    installCommand: `go install sigs.k8s.io/kustomize/kustomize/v5@v${TOOL_VERSIONS.kustomize}`,
  },
};

/** The path of a tool of at least that version, fetched into the cache when the machine has none. */
export async function provideTool(name: ToolName, oldest: string, job: Job): Promise<string> {
  const found = findProgram(name);
  if (found && isAtLeast(await versionOf(name, found, job), oldest)) return found;

  const folder = cacheEntry('tools', name, TOOL_VERSIONS[name]);
  const report: Job['report'] = (progress) =>
    job.report({ ...progress, activity: `getting ${name}, ${progress.activity}` });
  await fillCacheEntry(
    {
      folder,
      isReady: async () => isAtLeast(await versionOf(name, programIn(folder, name), job), TOOL_VERSIONS[name]),
      make: (workshop) => fetchTool(name, oldest, folder, workshop),
    },
    { signal: job.signal, report },
  );
  return programIn(folder, name);
}

export function isAtLeast(version: string | undefined, oldest: string): boolean {
  return version !== undefined && version.localeCompare(oldest, 'en', { numeric: true }) >= 0;
}

function fetchTool(name: ToolName, oldest: string, folder: string, workshop: Workshop): Promise<void> {
  const { condaPackage, release, leadingFolders, installCommand } = TOOLS[name];
  const fromConda = ['--relocate-prefix', folder, `${condaPackage}==${TOOL_VERSIONS[name]}`];
  return fromFirstSource(
    `${name} ${oldest} or later`,
    [
      hasMicromamba() && (() => condaCreate(workshop.output, fromConda, workshop)),
      () => downloadArchive(release, leadingFolders, workshop),
    ],
    `Put it on PATH, for example with \`${installCommand}\`, then run \`npm run setup\` again.`,
    workshop,
  );
}

function programIn(folder: string, name: ToolName): string {
  const atTop = join(folder, executableName(name));
  return isExecutable(atTop) ? atTop : join(folder, 'bin', executableName(name));
}

async function versionOf(name: ToolName, program: string, { signal }: Job): Promise<string | undefined> {
  // Left alone, Go may switch to whichever version the current folder asks for.
  const env = { GOTOOLCHAIN: 'local', GOROOT: undefined };
  const answer = await runCommand(program, [TOOLS[name].versionArgument], { signal, env, remedy: '' }).catch(() => '');
  signal.throwIfAborted();
  return /\d+\.\d+(\.\d+)?/.exec(answer)?.[0];
}
