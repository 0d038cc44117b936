import { findOnPath, isExecutable } from '../../../../shared/node/process/programs.ts';
import { runCommand } from './command.ts';
import type { Job } from './job.ts';

const CONDA_FORGE_ONLY = ['--override-channels', '--channel', 'conda-forge'];

function findMicromamba(): string | undefined {
  // micromamba's shell hook makes it a function, and says where the program is.
  const hooked = process.env.MAMBA_EXE;
  return findOnPath('micromamba') ?? (hooked && isExecutable(hooked) ? hooked : undefined);
}

export function hasMicromamba(): boolean {
  return findMicromamba() !== undefined;
}

/** Installs conda-forge packages into a new folder. `args` are package specifications and further flags. */
export async function condaCreate(prefix: string, args: readonly string[], job: Job): Promise<void> {
  job.report({ activity: 'fetching from conda-forge' });
  // Copies, because changing the mode of a hard link would change micromamba's own cache.
  await micromamba(['create', '--yes', '--always-copy', '--prefix', prefix, ...CONDA_FORGE_ONLY, ...args], job);
}

/** The address of a package's newest build. Installing by address skips the package's dependencies. */
export async function condaPackageUrl(name: string, version: string, job: Job): Promise<string | undefined> {
  job.report({ activity: 'searching conda-forge' });
  const answer = await micromamba(['search', '--json', ...CONDA_FORGE_ONLY, `${name}==${version}`], job);
  const { result } = JSON.parse(answer) as {
    result?: { pkgs?: { url: string; sha256: string; build_number: number }[] };
  };
  const [newest] = (result?.pkgs ?? []).sort((a, b) => b.build_number - a.build_number);
  return newest && `${newest.url}#${newest.sha256}`;
}

function micromamba(args: readonly string[], job: Job): Promise<string> {
  return runCommand(findMicromamba() ?? 'micromamba', args, {
    signal: job.signal,
    remedy: 'Check that micromamba can reach conda-forge and that the disk has room, then try again.',
  });
}
