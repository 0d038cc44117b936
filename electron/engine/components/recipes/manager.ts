import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { manifestsIn } from '../../../../shared/node/yaml/read.ts';
import { GO_MODULES, type GoModule } from '../go-modules.ts';
import { runCommand } from '../install/command.ts';
import { openGoWorkspace, type GoWorkspace } from '../install/go.ts';
import type { BuildContext } from '../install/job.ts';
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
export async function buildManager(source: ManagerSource, context: BuildContext): Promise<GoWorkspace> {
  const workspace = await openGoWorkspace(source.module, context);
  await renderManifests(source, workspace, context);
  await compileManager(source, workspace, context);
  return workspace;
}

export async function renderOnly(source: ManagerSource, context: BuildContext): Promise<void> {
  await renderManifests(source, await openGoWorkspace(source.module, context), context);
}

export async function compileManager(
  { module, name = module.name, main = 'tool' }: ManagerSource,
  workspace: GoWorkspace,
  context: BuildContext,
): Promise<void> {
  context.report({ activity: 'copying sources' });
  await workspace.go(['mod', 'vendor']);
  await keepWebhooksOnLoopback(join(workspace.folder, 'vendor'));
  await workspace.build(main, join(context.output, 'bin', name));
}

/** The system reads the JSON copy at each start, since JSON parses many times faster than YAML. */
export async function writeManifests(yaml: string, objects: unknown[], { output }: BuildContext): Promise<void> {
  await mkdir(output, { recursive: true });
  await writeFile(join(output, 'components.yaml'), yaml);
  await writeFile(join(output, 'components.json'), JSON.stringify(objects));
}

async function renderManifests(
  { module, config = 'config/default' }: ManagerSource,
  workspace: GoWorkspace,
  context: BuildContext,
): Promise<void> {
  const kustomize = await provideTool('kustomize', '5.0.0', context);
  context.report({ activity: 'rendering manifests' });
  const yaml = await runCommand(kustomize, ['build', join(await workspace.sourcesOf(module.upstream), config)], {
    signal: context.signal,
    remedy: `Update ${kustomize}, or take it off PATH so that Slipway fetches its own, then try again.`,
  });
  await writeManifests(yaml, manifestsIn(yaml), context);
}

const SERVER_SOURCE = 'sigs.k8s.io/controller-runtime/pkg/webhook/server.go';
const SET_DEFAULTS = 'func (o *Options) setDefaults() {\n';
const DEFAULT_HOST = '\tif o.Host == "" {\n\t\to.Host = "127.0.0.1"\n\t}\n';

/** controller-runtime serves webhooks on every interface, and managers have no flag for the host, so we patch it. */
export async function keepWebhooksOnLoopback(vendorFolder: string): Promise<void> {
  const path = join(vendorFolder, SERVER_SOURCE);
  const source = await readFile(path, 'utf8').catch(() => '');
  if (source.split(SET_DEFAULTS).length !== 2) {
    throw new SlipwayError(
      'edit-failed',
      `The edit that keeps webhooks on loopback does not apply to ${SERVER_SOURCE}.`,
      { remedy: 'Adapt electron/engine/components/recipes/manager.ts to the pinned controller-runtime.' },
    );
  }
  await writeFile(path, source.replace(SET_DEFAULTS, SET_DEFAULTS + DEFAULT_HOST));
}

const ORC = 'github.com/k-orc/openstack-resource-controller/v2';
const IMAGES_CRD = 'config/crd/bases/openstack.k-orc.cloud_images.yaml';

/** The OpenStack manager exits unless ORC's Image CRD exists, and the provider's manifests lack that CRD. */
export async function buildOpenStack(context: BuildContext): Promise<void> {
  const workspace = await buildManager({ module: GO_MODULES.openstack }, context);
  const crd = await readFile(join(await workspace.sourcesOf(ORC), IMAGES_CRD), 'utf8');
  await writeFile(join(context.output, 'orc-images.json'), JSON.stringify(manifestsIn(crd)));
}
