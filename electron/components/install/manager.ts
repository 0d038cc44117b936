import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import type { GoModule } from '../go-modules.ts';
import { runCommand } from './command.ts';
import { openGoWorkspace, type GoWorkspace } from './go.ts';
import type { Workshop } from './job.ts';
import { keepWebhooksOnLoopback } from './loopback-webhooks.ts';
import { provideTool } from './tools.ts';

/** Builds a Cluster API manager and its manifests from one module, so that the two always match. */
export async function buildManager(module: GoModule, workshop: Workshop): Promise<void> {
  const kustomize = await provideTool('kustomize', '5.0.0', workshop);
  const workspace = await openGoWorkspace(module, workshop);
  const manifests = await renderManifests(kustomize, module, workspace, workshop);

  workshop.report({ activity: 'copying sources' });
  await workspace.go(['mod', 'vendor']);
  await keepWebhooksOnLoopback(join(workspace.folder, 'vendor'));
  await workspace.build('tool', join(workshop.output, 'bin', module.name));

  const objects = parseAllDocuments(manifests).map((document): unknown => document.toJS());
  await writeFile(join(workshop.output, 'components.yaml'), manifests);
  await writeFile(join(workshop.output, 'components.json'), JSON.stringify(objects));
}

async function renderManifests(
  kustomize: string,
  module: GoModule,
  workspace: GoWorkspace,
  workshop: Workshop,
): Promise<string> {
  workshop.report({ activity: 'rendering manifests' });
  await workspace.go(['mod', 'download', module.upstream]);
  const sources = await workspace.go(['list', '-m', '-f', '{{.Dir}}', module.upstream]);
  return runCommand(kustomize, ['build', join(sources.trim(), 'config/default')], {
    signal: workshop.signal,
    remedy: `Update ${kustomize}, or take it off PATH so that set-up fetches its own, then run \`npm run setup\` again.`,
  });
}
