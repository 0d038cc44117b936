// Sources are downloaded without their dependencies, so that a template can be shown before any build.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { ADDON_RELEASES, type AddonRelease } from '../addon-releases.ts';
import { ADDON_SOURCES, type AddonModule } from '../addon-sources.ts';
import { GO_MODULES } from '../go-modules.ts';
import { emptyGoWorkspace, type GoWorkspace, openGoWorkspace } from '../install/go.ts';
import type { BuildContext } from '../install/job.ts';

/** A plain copy would keep the module cache's read-only mode. */
async function copyFiles(from: string, paths: readonly string[], to: string): Promise<void> {
  for (const path of paths) {
    await mkdir(dirname(join(to, path)), { recursive: true });
    await writeFile(join(to, path), await readFile(join(from, path)));
  }
}

async function download({ module, version, sum }: AddonRelease, workspace: GoWorkspace): Promise<string> {
  const printed = await workspace.go(['mod', 'download', '-json', `${module}@${version}`]);
  const found = JSON.parse(printed) as { Dir: string; Sum: string };
  if (found.Sum === sum) return found.Dir;
  throw new SlipwayError('checksum-mismatch', `${module} ${version} has the checksum ${found.Sum}, not ${sum}.`, {
    remedy: 'Check which module proxy GOPROXY names, run `go clean -modcache`, and try again.',
  });
}

export async function copyAddons(context: BuildContext): Promise<void> {
  for (const name of Object.keys(ADDON_SOURCES) as AddonModule[]) {
    const module = GO_MODULES[name];
    context.report({ activity: `copying add-ons from ${module.upstream}` });
    const sources = await (await openGoWorkspace(module, context)).sourcesOf(module.upstream);
    await copyFiles(sources, ADDON_SOURCES[name], join(context.output, name));
  }
  const workspace = await emptyGoWorkspace({ ...GO_MODULES.clusterApi, name: 'releases' }, context);
  for (const [name, release] of Object.entries<AddonRelease>(ADDON_RELEASES)) {
    context.report({ activity: `copying add-ons from ${release.module}` });
    await copyFiles(await download(release, workspace), release.files, join(context.output, 'releases', name));
  }
}
