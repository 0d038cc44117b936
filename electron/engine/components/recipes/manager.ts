import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { manifestsIn } from '../../../../shared/node/yaml/read.ts';
import type { GoModule } from '../go-modules.ts';
import { runCommand } from '../install/command.ts';
import { openGoWorkspace, type GoWorkspace } from '../install/go.ts';
import type { Workshop } from '../install/job.ts';
import { keepWebhooksOnLoopback } from './loopback-webhooks.ts';
import { provideTool } from '../install/tools.ts';

export interface ManagerSource {
  module: GoModule;
  /** The program's name and package, where the module has several. */
  name?: string;
  main?: string;
  /** The kustomize root in upstream's sources. */
  config?: string;
}

/** Builds a Cluster API manager and its manifests from one module, so that the two always match. */
export async function buildManager(source: ManagerSource, workshop: Workshop): Promise<GoWorkspace> {
  const workspace = await openGoWorkspace(source.module, workshop);
  await renderManifests(source, workspace, workshop);
  await compileManager(source, workspace, workshop);
  return workspace;
}

export async function renderOnly(source: ManagerSource, workshop: Workshop): Promise<void> {
  await renderManifests(source, await openGoWorkspace(source.module, workshop), workshop);
}

export async function compileManager(
  { module, name = module.name, main = 'tool' }: ManagerSource,
  workspace: GoWorkspace,
  workshop: Workshop,
): Promise<void> {
  workshop.report({ activity: 'copying sources' });
  await workspace.go(['mod', 'vendor']);
  await keepWebhooksOnLoopback(join(workspace.folder, 'vendor'));
  await workspace.build(main, join(workshop.output, 'bin', name));
}

/** JSON is what each start reads, since it parses many times faster. */
export async function writeManifests(yaml: string, objects: unknown[], { output }: Workshop): Promise<void> {
  await mkdir(output, { recursive: true });
  await writeFile(join(output, 'components.yaml'), yaml);
  await writeFile(join(output, 'components.json'), JSON.stringify(objects));
}

async function renderManifests(
  { module, config = 'config/default' }: ManagerSource,
  workspace: GoWorkspace,
  workshop: Workshop,
): Promise<void> {
  const kustomize = await provideTool('kustomize', '5.0.0', workshop);
  workshop.report({ activity: 'rendering manifests' });
  const yaml = await runCommand(kustomize, ['build', join(await workspace.sourcesOf(module.upstream), config)], {
    signal: workshop.signal,
    remedy: `Update ${kustomize}, or take it off PATH so that Slipway fetches its own, then try again.`,
  });
  await writeManifests(yaml, manifestsIn(yaml), workshop);
}
